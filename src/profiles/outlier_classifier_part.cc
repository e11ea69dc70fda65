#include "profiles/outlier_classifier_part.h"

#include <algorithm>
#include <cmath>

#include "core/statistics.h"
#include "signal/distortion.h"

namespace hrrp {
namespace {

constexpr double kMadeUpShare = 0.25;

// The rows of a small class are repeated until it is a quarter of the mean class.
std::vector<size_t> balanced(std::vector<size_t> rows, const Labels& labels) {
  const size_t least = rows.size() / labels.names().size() / 4;
  for (const std::vector<size_t>& members : rows_by_code(gather(labels.codes(), rows), labels.names().size())) {
    for (size_t i = members.size(); i < least && !members.empty(); ++i)
      rows.push_back(rows[members[i % members.size()]]);
  }
  return rows;
}

}  // namespace

size_t suitable_epochs(size_t rows) {
  const auto count = static_cast<double>(rows);
  return std::max<size_t>(round_to_size(std::min(4500 * std::sqrt(count), 2e6) / count), 2);
}

nn::Classifier train_augmented_network(const AugmentedTraining& training, Random random, Monitor& monitor) {
  const Dataset& data = training.data;
  const Geometry geometry = data.format.geometry;
  const size_t classes = data.labels.names().size();
  const auto example = [&](size_t row, Random& draws, std::span<float> input) {
    thread_local Buffer<float> amplitudes;
    thread_local Preprocessor::Scratch scratch;
    amplitudes.resize(geometry.size());
    const bool made_up = draws.chance(kMadeUpShare);
    (made_up ? make_outlier : perturb)(data.amplitudes[row], geometry, draws, amplitudes);
    if (training.noise_floor) {
      add_speckle(amplitudes, draws);
      if (draws.chance(0.5)) add_random_noise(amplitudes, draws);
    }
    training.preprocessor.apply(amplitudes, input, scratch);
    const size_t shift = (geometry.cells - training.jitter + draws.below(2 * training.jitter + 1)) % geometry.cells;
    std::ranges::rotate(input, input.begin() + static_cast<std::ptrdiff_t>(shift * geometry.channels));
    return made_up ? classes : data.labels.codes()[row];
  };
  const size_t batch_rows = std::clamp(training.rows.size() / 8, size_t{32}, nn::kBatchRows);
  return nn::train_classifier({.input = {geometry.cells, geometry.channels},
                               .classes = classes + 1,
                               .loss = "softmax",
                               .schedule = {training.epochs, batch_rows},
                               .rate = nn::cosine_rate,
                               .task = training.task,
                               .rows = balanced(training.rows, data.labels),
                               .example = example},
                              random, monitor);
}

}  // namespace hrrp
