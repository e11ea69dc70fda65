#include "decision/predictor.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"

namespace hrrp {

Predictor::Predictor(const TrainedModel& model, const DecisionOptions& options)
    : model_(model), options_(options), watch_(model) {
  if (model.separates_targets()) {
    scene_decider_.emplace(model, options);
  } else {
    decider_.emplace(model, options);
  }
}

void Predictor::check(const DataStatistics& statistics, Monitor& monitor) {
  const std::optional<std::string> doubt = model_.statistics.doubt_about(statistics);
  if (doubt && !std::exchange(has_warned_, true)) monitor.warn(*doubt);
}

void Predictor::predict_scenes(const Dataset& data, size_t begin, size_t end,
                               std::vector<RowPrediction>& predictions) const {
  constexpr size_t kChunk = 128;
  std::vector<std::vector<RowPrediction>> chunks(chunk_count(end - begin, kChunk));
  parallel_chunks(end - begin, kChunk, [&](size_t first, size_t last) {
    SceneDecider decider = *scene_decider_;
    for (size_t row = begin + first; row < begin + last; ++row)
      decider.decide(scene_row(data, row), row, chunks[first / kChunk]);
  });
  for (const std::vector<RowPrediction>& chunk : chunks)
    predictions.insert(predictions.end(), chunk.begin(), chunk.end());
}

void Predictor::predict_profiles(const ProfileBatch& batch, const std::function<std::string(size_t)>& recording_of,
                                 std::vector<RowPrediction>& predictions) {
  const Recognizer& recognizer = model_.recognizer();
  if (!decider_) return;
  const ConstView amplitudes = batch.amplitudes;
  const size_t first = predictions.size();
  for (size_t row = 0; row < amplitudes.rows(); ++row) predictions.push_back({.row = first + row});
  const std::vector<size_t> valid = valid_rows(amplitudes);
  const auto logits = std::make_shared<Matrix>(options_.probabilities ? valid.size() : 0, recognizer.classes());
  const std::vector<Assessment> assessments = recognizer.assess_rows(batch, valid, {}, *logits);
  Dwell single(1);
  for (size_t i = 0; i < valid.size(); ++i) {
    const size_t row = first + valid[i];
    Dwell& dwell = options_.dwell == 1 ? single : dwells_.try_emplace(recording_of(row), options_.dwell).first->second;
    predictions[row] = decider_->decide(batch.slice(valid[i], valid[i] + 1), assessments[i],
                                        logits->empty() ? std::span<float>() : (*logits)[i], dwell);
    if (options_.probabilities) predictions[row].storage = logits;
    watch_.add(predictions[row], amplitudes[valid[i]]);
    predictions[row].row = row;
  }
}

std::vector<RowPrediction> Predictor::predict(const Dataset& data, Monitor& monitor) {
  const Geometry given = data.format.geometry;
  const Geometry own = model_.format.geometry;
  if (scene_decider_) {
    require_scene_geometry(data);
    scene_decider_->require_fit(data.format.grid.cell_m, data.angle_only);
  }
  require(given == own || scene_decider_, "the profiles have {} of {} cells, and the model takes {} of {}",
          counted(given.channels, "channel"), given.cells, own.channels, own.cells);
  check(DataStatistics::of(data), monitor);
  constexpr size_t kBetweenReports = 16384;
  std::vector<RowPrediction> predictions;
  for (size_t begin = 0; begin < data.rows(); begin += kBetweenReports) {
    monitor.progress("predicting", begin, data.rows());
    const size_t end = std::min(begin + kBetweenReports, data.rows());
    if (decider_)
      predict_profiles(
          data.profiles().slice(begin, end), [&](size_t row) { return recording_of(data, row); }, predictions);
    if (scene_decider_) predict_scenes(data, begin, end, predictions);
  }
  monitor.progress("predicting", data.rows(), data.rows());
  watch_.report(monitor);
  return predictions;
}

std::vector<RowPrediction> Predictor::predict(const RowValues& values, const Decoder& decoder,
                                              std::span<const size_t> recordings, Monitor& monitor) {
  model_.recognizer();
  const size_t rows = row_count(values);
  require(recordings.empty() || recordings.size() == rows, "X has {} rows, and groups has {}", rows, recordings.size());
  std::vector<RowPrediction> predictions;
  ProfileStore decoded;
  const size_t step = chunk_count(size_t{1} << 22, decoder.stored().size());
  for (size_t begin = 0; begin < rows; begin += step) {
    monitor.progress("predicting", begin, rows);
    const ProfileBatch piece =
        profiles_of(slice(values, begin, std::min(begin + step, rows)), decoder, {model_.uses_phase(), begin}, decoded);
    check(DataStatistics::of(piece.amplitudes), monitor);
    predict_profiles(
        piece, [&](size_t row) { return recordings.empty() ? "" : std::to_string(recordings[row]); }, predictions);
  }
  monitor.progress("predicting", rows, rows);
  watch_.report(monitor);
  return predictions;
}

Matrix embed(const TrainedModel& model, const RowValues& values, const Decoder& decoder) {
  ProfileStore decoded;
  return model.recognizer().embed(profiles_of(values, decoder, {model.uses_phase()}, decoded));
}

std::string recording_of(const Dataset& data, size_t row) {
  const std::string& file = data.files.name_at(row);
  const std::string& group = data.groups.name_at(row);
  if (!data.one_profile_a_file) return file + '\n' + group;
  return Path(file).parent_path().string() + '\n' + group;
}

size_t count_copies(const TrainedModel& model, const Dataset& data, std::span<const RowPrediction> predictions) {
  const double reach = std::max(0.1 * model.references.spacing, 1e-6);
  const auto near = std::ranges::count_if(
      predictions, [&](const RowPrediction& prediction) { return prediction.neighbors[0].distance <= reach; });
  return std::max(model.references.hashes.copies_in(data), static_cast<size_t>(near));
}

}  // namespace hrrp
