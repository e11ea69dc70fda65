#include "profiles/outlier_classifier_part.h"

#include <fmt/format.h>

#include "core/error.h"
#include "core/limits.h"
#include "core/statistics.h"

#include "profiles/network_effort.h"
#include "scores/nearest_row_score.h"
#include "signal/distortion.h"

namespace hrrp {
namespace {

// As many outliers as one class has rows where there are three, and enough to learn from where there are many.
constexpr double kOutlierShare = 0.25;
// The held-out loss stops falling at about this many examples for each root of the rows.
constexpr double kExamplesPerRoot = 4500;
constexpr double kMostExamples = 2e6;

// A trial takes this part of the training that the loss would need to stop falling.
constexpr size_t kTrialEpochsDivisor = 4;
// An epoch of a small set should still have a few steps.
constexpr size_t kStepsPerEpoch = 8;

// The rows of a small class are repeated until it is a quarter of the mean class.
std::vector<size_t> balanced(std::vector<size_t> rows, const Labels& labels) {
  const size_t least = rows.size() / labels.names().size() / 4;
  for (const std::vector<size_t>& members : rows_by_code(gather(labels.codes(), rows), labels.names().size())) {
    for (size_t i = members.size(); i < least && !members.empty(); ++i)
      rows.push_back(rows[members[i % members.size()]]);
  }
  return rows;
}

nn::Classifier train_with_outliers(const PartTraining& training) {
  const Dataset& data = training.data;
  const Geometry geometry = training.geometry();
  const size_t jitter = training.matching.shifts / 2;
  const auto example = [&](size_t row, Random& draws, std::span<float> input) {
    thread_local Buffer<float> amplitudes;
    thread_local Preprocessor::Scratch scratch;
    amplitudes.resize(geometry.size());
    const bool is_outlier = draws.chance(kOutlierShare);
    (is_outlier ? make_outlier : perturb)(data.amplitudes[row], geometry, draws, amplitudes);
    if (training.has_noise_floor()) {
      add_speckle(amplitudes, draws);
      if (draws.chance(0.5)) add_random_noise(amplitudes, draws);
    }
    training.preprocessor.apply(amplitudes, input, scratch);
    const size_t shift = (geometry.cells - jitter + draws.below(2 * jitter + 1)) % geometry.cells;
    std::ranges::rotate(input, input.begin() + static_cast<std::ptrdiff_t>(shift * geometry.channels));
    return is_outlier ? training.classes() : data.labels.codes()[row];
  };

  const size_t batch_rows = std::clamp(training.rows.size() / kStepsPerEpoch, nn::kFewestBatchRows, nn::kBatchRows);
  return nn::train_classifier({.input = {geometry.cells, geometry.channels},
                               .classes = training.classes() + 1,
                               .loss = "softmax",
                               .schedule = {training.options.epochs.value_or(suitable_epochs(data)), batch_rows},
                               .rate = nn::cosine_rate,

                               .rows = balanced({training.rows.begin(), training.rows.end()}, data.labels),
                               .example = example},
                              Random(training.options.seed).stream("network").stream(training.member),
                              training.monitor);
}

double converged_epochs(const Dataset& data) {
  const auto rows = static_cast<double>(data.rows());
  return std::min(kExamplesPerRoot * std::sqrt(rows), kMostExamples) / rows;
}

}  // namespace

size_t suitable_epochs(const Dataset& data) {
  return std::max<size_t>(round_to_size(network_effort(data) * converged_epochs(data)), 2);
}

size_t trial_epochs(const Dataset& data, const Options& options) {
  const size_t epochs =
      options.epochs ? *options.epochs / kTrialEpochsDivisor
                     : std::min(suitable_epochs(data), round_to_size(converged_epochs(data)) / kTrialEpochsDivisor);
  return std::max<size_t>(epochs, 1);
}

OutlierClassifierPart::OutlierClassifierPart(const PartTraining& training)
    : network_(train_with_outliers(training)), outputs_(all_rows(training.classes())) {}

OutlierClassifierPart::OutlierClassifierPart(const BundleReader& bundle, const PartContext& context)
    : network_(nn::Classifier::load(bundle.section("network"), context.sizes.geometry.size(),
                                    bundle.count("learned_classes", 1, kMaxClasses) + 1)),
      outputs_(bundle.indices("outputs", context.sizes.classes, network_.head.output_size())) {
  require(network_.features.output_size() == nn::kFeatureSize, "its network has {} features",
          network_.features.output_size());
}

void OutlierClassifierPart::save(const BundleWriter& bundle) const {
  network_.save(bundle.section("network"));
  bundle.count("learned_classes", outliers_output());
  bundle.indices("outputs", outputs_);
}

std::shared_ptr<const Part> OutlierClassifierPart::carried_over(std::span<const size_t> old_classes) const {
  const auto part = std::make_shared<OutlierClassifierPart>(*this);
  part->outputs_.clear();
  for (const size_t old : old_classes)
    part->outputs_.push_back(old == Labels::kMissing ? outliers_output() : outputs_[old]);
  return part;
}

void OutlierClassifierPart::assess(const PartInput& input, std::span<Assessment> results, View classes,
                                   AnyScratch& scratch) const {
  auto& [features, logits] = scratch.get<Outputs>(input.member);
  auto& work = scratch.get<nn::FrozenNetwork::Scratch>();
  features.resize(results.size(), network_.features.output_size());
  logits.resize(results.size(), network_.head.output_size());
  network_.features.run(input.preprocessed, features, work);
  network_.head.run(features, logits, work);
  for (size_t row = 0; row < results.size(); ++row) {
    const std::span<float> own = logits[row];
    float best = -HUGE_VALF;
    for (const size_t output : outputs_) best = output == outliers_output() ? best : std::max(best, own[output]);
    if (std::isinf(best)) best = 0;
    for (size_t c = 0; c < outputs_.size(); ++c)
      classes[row][c] = outputs_[c] == outliers_output() ? best : std::exchange(own[outputs_[c]], -HUGE_VALF);
    // What is left is the outliers' output, and those of forgotten classes.
    results[row].score = std::ranges::max(own) - best;
  }
}

std::optional<Matrix> OutlierClassifierPart::embed(const ProfileBatch& /*given*/, ConstView preprocessed) const {
  thread_local nn::FrozenNetwork::Scratch scratch;
  Matrix features(preprocessed.rows(), network_.features.output_size());
  network_.features.run(preprocessed, features, scratch);
  return at_unit_length(std::move(features));
}

}  // namespace hrrp
