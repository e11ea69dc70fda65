#include "training/recalibration.h"

#include <algorithm>

#include "calibration/blocks.h"
#include "calibration/hold_out.h"
#include "core/error.h"
#include "core/statistics.h"
#include "core/text.h"
#include "decision/predictor.h"

namespace hrrp {
namespace {

void keep_known_rows(const std::vector<std::string>& classes, Dataset& data, Monitor& monitor) {
  Labels strangers;
  std::vector<bool> holds_stranger(data.rows());
  const auto meet = [&](size_t row, const std::string& name) {
    if (name.empty() || std::ranges::count(classes, name) > 0) return;
    strangers.push_back(name);
    holds_stranger[row] = true;
  };
  for (size_t row = 0; row < data.rows(); ++row) meet(row, data.labels.name_at(row));
  for (const TrueTarget& target : data.true_targets) meet(target.row, target.label);
  std::vector<size_t> rows = all_rows(data.rows());
  std::erase_if(rows, [&](size_t row) { return holds_stranger[row]; });
  require(!rows.empty(), "every row holds a class that the model does not know ({}); give rows of only {}",
          listed(strangers.names()), listed(classes));
  if (strangers.any()) {
    monitor.warn(fmt::format("left out the classes that the model does not know: {}", listed(strangers.names())));
  }
  data.keep(rows);
}

// A new site may raise every score, and that is what calibrating is for. But then the classes are still told apart.
std::optional<std::string> sign_of_misfit(const TrainedModel& model, const Dataset& data,
                                          std::span<const RowPrediction> predictions) {
  constexpr double kNearlyAll = 0.9;
  constexpr double kNotableLoss = 0.1;
  std::vector<double> rejected;
  std::vector<double> right;
  for (const RowPrediction& prediction : predictions) {
    if (!prediction.is_scored() || !prediction.has_echo) continue;
    rejected.push_back(prediction.p_value <= kDefaultRejectRate || prediction.verdict == Verdict::unknown ? 1 : 0);
    const std::string& label = data.labels.name_at(prediction.row);
    if (!label.empty() && model.classes.size() > 1) right.push_back(label == model.classes[prediction.nearest] ? 1 : 0);
  }
  const double before =
      model.summary.figures.contains("held_out_accuracy") ? model.summary.figure("held_out_accuracy") : 1;
  const bool rejects_all = mean(rejected) >= kNearlyAll;
  if (right.empty())
    return rejects_all ? std::optional(fmt::format("it rejects {:.0f}% of them", 100 * mean(rejected))) : std::nullopt;
  const double chance = share(1, model.classes.size());
  if (mean(right) >= (rejects_all ? before - kNotableLoss : std::min((before + chance) / 2, before - kNotableLoss)))
    return std::nullopt;
  return fmt::format("it rejects {:.0f}% of them, and names only {:.0f}% rightly", 100 * mean(rejected),
                     100 * mean(right));
}

Calibration calibration_of(std::span<const RowPrediction> predictions, const Dataset& data) {
  const std::vector<size_t> recordings = recordings_by_class(data);
  Calibration calibration;
  for (const RowPrediction& prediction : predictions) {
    if (!prediction.is_scored() || !prediction.has_echo) continue;
    calibration.scores.push_back(prediction.score);
    calibration.blocks.push_back(recordings[prediction.row]);
  }
  calibration.blocks = renumbered(calibration.blocks);
  return calibration;
}

}  // namespace

TrainedModel recalibrate(TrainedModel model, Dataset data, std::optional<double> reject_rate, Monitor& monitor,
                         bool force) {
  require(model.can_reject(), "the recipe {} rejects nothing, so it has no threshold to reset", model.options.recipe);
  keep_known_rows(model.classes, data, monitor);
  if (const Encoding& given = data.format.encoding; !given.background.empty()) {
    model.format.encoding.background = given.background;
    model.format.encoding.diff_background = given.diff_background;
  }
  const std::vector<RowPrediction> predictions = Predictor(model, {}).predict(data, monitor);
  const size_t copies = count_copies(model, data, predictions);
  require(10 * copies <= data.rows(),
          "{} of these {} profiles are training rows, which would set the threshold far too low; give new recordings",
          with_commas(copies), with_commas(data.rows()));

  if (!model.separates_targets()) {
    if (const std::optional<std::string> sign = sign_of_misfit(model, data, predictions)) {
      require(force,
              "the model no longer fits these profiles: {}. A threshold from them would let unknown objects pass. "
              "Train again or update the model, or give --force",
              *sign);
      monitor.warn(fmt::format("the model no longer fits these profiles: {}", *sign));
    }
  }
  if (const auto empty = static_cast<size_t>(std::ranges::count(predictions, false, &RowPrediction::has_echo));
      empty > 0)
    monitor.warn(fmt::format("left out {} with no echo", counted(empty, "row")));

  model.calibration = calibration_of(predictions, data);
  model.reject_rate = reject_rate.value_or(model.reject_rate);
  require_enough_scores(model.calibration.scores.size(), model.reject_rate);
  model.summary.threshold_source = ThresholdSource::new_rows;
  model.summary.figures["calibration_rows"] = static_cast<double>(data.rows());
  if (model.separates_targets() && !data.has_true_targets &&
      std::ranges::count(data.labels.codes(), Labels::kMissing) == 0) {
    if (std::optional<Calibration> mixed = model.scene_recognizer().calibrate_on_mixtures(data, monitor)) {
      model.calibration = std::move(*mixed);
      require_enough_scores(model.calibration.scores.size(), model.reject_rate);
      model.summary.threshold_source = ThresholdSource::new_mixtures;
    }
  }
  return model;
}

}  // namespace hrrp
