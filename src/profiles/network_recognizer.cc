#include "profiles/network_recognizer.h"

#include "calibration/blocks.h"
#include "calibration/hold_out.h"
#include "core/error.h"
#include "core/statistics.h"
#include "core/text.h"
#include "generative/trainers.h"

namespace hrrp {
namespace {

constexpr size_t kPublishedEpochs = 100;
constexpr size_t kPublishedK = 5;

std::string_view loss_of(const TrainOptions& options) {
  return options.loss.empty() ? "ring" : std::string_view(options.loss);
}

// A score with an index can leave a row's own block out, so it keeps every row. Any other is fitted to the rows that
// the network trained on, which the held-out rows then are new to.
FittedDetector fit_on(const Dataset& data, const std::vector<size_t>& training_rows, const TrainOptions& options,
                      Monitor& monitor) {
  const std::string score_name = options.score.empty() ? "bdc" : options.score;
  const bool takes_k = score_name == "bdc" || score_name == "knn";
  require(takes_k || !options.k, "the score {} takes no --k", score_name);
  FittedDetector fitted{.bank_rows = bank_rows_for(data.labels, options.max_bank)};
  if (!takes_k && score_name != "nearest-profile" && score_name != "nnguide") {
    fitted.bank_rows = gather(training_rows, bank_rows_for(data.labels.select(training_rows), options.max_bank));
  }
  const size_t k = options.k.value_or(kPublishedK);
  if (takes_k) require_neighbors(k, fitted.bank_rows.size());
  Matrix profiles = Preprocessor(data.format.geometry, {}).apply(data.amplitudes);
  nn::Classifier network = train_published_network(profiles, data, training_rows, options, monitor);
  if (fitted.bank_rows.size() < data.rows()) profiles = gather(profiles, fitted.bank_rows);
  const Matrix features = network.features.run(profiles);
  const Matrix class_scores = network.head.run(features);
  const std::vector<size_t> labels = gather(data.labels.codes(), fitted.bank_rows);
  if (score_name != "nearest-profile") nn::require_alive(features, class_scores, labels);
  if (score_name == "bdc") profiles = {};  // Leaves room for the index.
  std::unique_ptr<Score> score =
      fit_score(score_name, fitting_for(data, labels, {profiles, features, class_scores}, &network, options, monitor));
  fitted.findings.push_back(fmt::format("The published network, {} with the {} loss, scored by {}{}.",
                                        counted(options.epochs.value_or(kPublishedEpochs), "epoch"), loss_of(options),
                                        score_name, takes_k ? fmt::format(" (k = {})", k) : ""));
  fitted.detector =
      std::make_shared<NetworkDetector>(data.format.geometry, std::move(network), score_name, std::move(score));
  return fitted;
}

std::vector<double> scores_of(std::span<const Assessment> results) {
  std::vector<double> scores;
  for (const Assessment& result : results) scores.push_back(result.score);
  return scores;
}

}  // namespace

NetworkDetector::NetworkDetector(Geometry geometry, nn::Classifier network, std::string score_name,
                                 std::unique_ptr<Score> score)
    : preprocessor_(geometry, {}),
      network_(std::move(network)),
      score_name_(std::move(score_name)),
      score_(std::move(score)) {}

NetworkDetector::NetworkDetector(const BundleReader& bundle, const DetectorSizes& sizes)
    : preprocessor_(sizes.geometry, {}),
      network_(nn::Classifier::load(bundle.section("network"), sizes.geometry.size(), sizes.classes)),
      score_name_(bundle.text("score_name")),
      score_(load_score(score_name_, bundle.section("score"),
                        {sizes.geometry.size(), network_.features.output_size(), sizes.classes, sizes.bank_rows})) {}

void NetworkDetector::save(const BundleWriter& bundle) const {
  network_.save(bundle.section("network"));
  bundle.text("score_name", score_name_);
  score_->save(bundle.section("score"));
}

void NetworkDetector::assess(ConstView amplitudes, Exclusion exclusion, std::span<Assessment> results,
                             Scratch& scratch) const {
  preprocess(amplitudes, results, scratch);
  run_network(network_, scratch);
  for (size_t row = 0; row < results.size(); ++row) results[row].nearest = argmax(scratch.class_scores[row]);
  score_->assess({scratch.profiles, scratch.features, scratch.class_scores, exclusion}, results, scratch.score);
}

ScoreFitting fitting_for(const Dataset& data, std::span<const size_t> labels, const Evidence& rows,
                         const nn::Classifier* network, const TrainOptions& options, Monitor& monitor) {
  return {.rows = rows,
          .labels = labels,
          .classes = data.labels.names().size(),
          .k = options.k.value_or(kPublishedK),
          .head = network != nullptr ? &network->head : nullptr,
          .loss = loss_of(options),
          .seed = options.seed,
          .class_names = data.labels.names(),
          .channels = data.format.geometry.channels,
          .epochs = options.epochs.value_or(kPublishedEpochs),
          .monitor = &monitor};
}

nn::Classifier train_published_network(ConstView profiles, const Dataset& data, std::vector<size_t> rows,
                                       const TrainOptions& options, Monitor& monitor) {
  const auto example = [&](size_t row, Random& /*random*/, std::span<float> input) {
    std::ranges::copy(profiles[row], input.begin());
    return data.labels.codes()[row];
  };
  return nn::train_by_name({.input = {data.format.geometry.cells, data.format.geometry.channels},
                            .classes = data.labels.names().size(),
                            .loss = loss_of(options),
                            .schedule = {options.epochs.value_or(kPublishedEpochs)},
                            .rows = std::move(rows),
                            .example = example},
                           Random(options.seed).stream("network"), monitor);
}

FittedDetector fit_published(const Dataset& data, const TrainOptions& options, Monitor& monitor) {
  const std::vector<size_t> rows = all_rows(data.rows());
  FittedDetector fitted = fit_on(data, rows, options, monitor);
  fitted.calibration = {Calibration::Rule::boundary,
                        scores_of(fitted.detector->assess_rows(data.amplitudes, rows, {fitted.bank_rows, rows})),
                        recordings_by_class(data)};
  fitted.findings.push_back(
      fmt::format("The threshold is the lowest of {}. These are training rows, so it rejects more of a new recording.",
                  counted(round_to_size(options.rate() * static_cast<double>(rows.size())), "boundary point")));
  return fitted;
}

FittedDetector fit_calibrated_network(const Dataset& data, const TrainOptions& options, Monitor& monitor) {
  const HoldOut hold_out(data, 1, Random(options.seed));
  const std::vector<size_t> held = hold_out.held_rows(0);
  require_enough_scores(held.size(), options.rate());
  FittedDetector fitted = fit_on(data, hold_out.training_rows(0), options, monitor);
  const std::vector<size_t> held_blocks = hold_out.blocks_of(held);
  const std::vector<Assessment> results =
      fitted.detector->assess_rows(data.amplitudes, held, {hold_out.blocks_of(fitted.bank_rows), held_blocks});
  fitted.calibration = {Calibration::Rule::conformal, scores_of(results), renumbered(held_blocks)};
  fitted.findings.push_back(hold_out.describe(held, results));
  return fitted;
}

}  // namespace hrrp
