#include "profiles/network_score_part.h"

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

std::string_view loss_of(const Options& options) {
  return options.loss.empty() ? "ring" : std::string_view(options.loss);
}

// A score with an index can leave a row's own block out, so it keeps every row. Any other is fitted to the rows that
// the network trained on, which the held-out rows then are new to.
FittedRecognizer fit_on(const Dataset& data, const std::vector<size_t>& training_rows, const Options& options,
                        Monitor& monitor) {
  const std::string score_name = options.score.empty() ? "bdc" : options.score;
  const bool takes_k = score_name == "bdc" || score_name == "knn";
  require(takes_k || !options.k, "the score {} takes no --k", score_name);
  FittedRecognizer fitted{.reference_rows = reference_rows_for(data.labels, options.max_bank)};
  if (!takes_k && score_name != "nearest-profile" && score_name != "nnguide") {
    fitted.reference_rows =
        gather(training_rows, reference_rows_for(data.labels.select(training_rows), options.max_bank));
  }
  const size_t k = options.k.value_or(kPublishedK);
  if (takes_k) require_neighbors(k, fitted.reference_rows.size());
  Matrix profiles = Preprocessor(data.format.geometry, {}).apply(data.amplitudes);
  nn::Classifier network = train_published_network(profiles, data, training_rows, options, monitor);
  if (fitted.reference_rows.size() < data.rows()) profiles = gather(profiles, fitted.reference_rows);
  const Matrix features = network.features.run(profiles);
  const Matrix class_scores = network.head.run(features);
  const std::vector<size_t> labels = gather(data.labels.codes(), fitted.reference_rows);
  if (score_name != "nearest-profile") nn::require_alive(features, class_scores, labels);
  if (score_name == "bdc") profiles = {};  // Leaves room for the index.
  std::unique_ptr<Score> score =
      fit_score(score_name, fitting_for(data, labels, {profiles, features, class_scores}, &network, options, monitor));
  fitted.findings.push_back(fmt::format("The published network, {} with the {} loss, scored by {}{}.",
                                        counted(options.epochs.value_or(kPublishedEpochs), "epoch"), loss_of(options),
                                        score_name, takes_k ? fmt::format(" (k = {})", k) : ""));
  fitted.recognizer =
      std::make_shared<NetworkRecognizer>(data.format.geometry, std::move(network), score_name, std::move(score));
  return fitted;
}

std::vector<double> scores_of(std::span<const Assessment> results) {
  std::vector<double> scores;
  for (const Assessment& result : results) scores.push_back(result.score);
  return scores;
}

}  // namespace

NetworkRecognizer::NetworkRecognizer(Geometry geometry, nn::Classifier network, std::string score_name,
                                     std::unique_ptr<Score> score)
    : preprocessor_(geometry, {}),
      network_(std::move(network)),
      score_name_(std::move(score_name)),
      score_(std::move(score)) {}

NetworkRecognizer::NetworkRecognizer(const BundleReader& bundle, const RecognizerSizes& sizes)
    : preprocessor_(sizes.geometry, {}),
      network_(nn::Classifier::load(bundle.section("network"), sizes.geometry.size(), sizes.classes)),
      score_name_(bundle.text("score_name")),
      score_(
          load_score(score_name_, bundle.section("score"),
                     {sizes.geometry.size(), network_.features.output_size(), sizes.classes, sizes.reference_rows})) {}

void NetworkRecognizer::save(const BundleWriter& bundle) const {
  network_.save(bundle.section("network"));
  bundle.text("score_name", score_name_);
  score_->save(bundle.section("score"));
}

void NetworkRecognizer::assess(ConstView amplitudes, Exclusion exclusion, std::span<Assessment> results,
                               Scratch& scratch) const {
  preprocess(amplitudes, results, scratch);
  run_network(network_, scratch);
  for (size_t row = 0; row < results.size(); ++row) results[row].nearest = argmax(scratch.class_scores[row]);
  score_->assess({scratch.profiles, scratch.features, scratch.class_scores, exclusion}, results, scratch.score);
}

ScoreFitting fitting_for(const Dataset& data, std::span<const size_t> labels, const Activations& rows,
                         const nn::Classifier* network, const Options& options, Monitor& monitor) {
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
                                       const Options& options, Monitor& monitor) {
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

FittedRecognizer fit_published(const Dataset& data, const Options& options, Monitor& monitor) {
  const std::vector<size_t> rows = all_rows(data.rows());
  FittedRecognizer fitted = fit_on(data, rows, options, monitor);
  fitted.calibration = {Calibration::Rule::boundary,
                        scores_of(fitted.recognizer->assess_rows(data.amplitudes, rows, {fitted.reference_rows, rows})),
                        recordings_by_class(data)};
  fitted.findings.push_back(
      fmt::format("The threshold is the lowest of {}. These are training rows, so it rejects more of a new recording.",
                  counted(round_to_size(options.rate() * static_cast<double>(rows.size())), "boundary point")));
  return fitted;
}

FittedRecognizer fit_calibrated_network(const Dataset& data, const Options& options, Monitor& monitor) {
  const HoldOut hold_out(data, 1, Random(options.seed));
  const std::vector<size_t> held = hold_out.held_rows(0);
  require_enough_scores(held.size(), options.rate());
  FittedRecognizer fitted = fit_on(data, hold_out.training_rows(0), options, monitor);
  const std::vector<size_t> held_blocks = hold_out.blocks_of(held);
  const std::vector<Assessment> results =
      fitted.recognizer->assess_rows(data.amplitudes, held, {hold_out.blocks_of(fitted.reference_rows), held_blocks});
  fitted.calibration = {Calibration::Rule::conformal, scores_of(results), renumbered(held_blocks)};
  fitted.findings.push_back(hold_out.describe(held, results));
  return fitted;
}

}  // namespace hrrp
