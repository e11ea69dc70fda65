#include "scores/boundary_score.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.h"
#include "core/statistics.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

// log cosh(x) - |x|.
double log_cosh_excess(double x) { return std::log1p(std::exp(-2 * std::abs(x))) - std::numbers::ln2; }

}  // namespace

// 1 - tanh(a) tanh(b) = cosh(a - b) / (cosh(a) cosh(b)). That form cancels while the product is small.
double unsaturated_coefficient(double a, double b) {
  const double product = std::tanh(a) * std::tanh(b);
  if (product < 0.5) return -std::log1p(-product);
  return 2 * std::min(a, b) + log_cosh_excess(a) + log_cosh_excess(b) - log_cosh_excess(a - b);
}

BoundaryScore::BoundaryScore(const ScoreFitting& fitting)
    : k_(fitting.k),
      means_(class_means(fitting.rows.features, fitting.labels, fitting.classes)),
      index_(Matrix(fitting.rows.features)) {
  require_neighbors(k_, index_.references().rows());
}

BoundaryScore::BoundaryScore(const BundleReader& bundle, const ScoreSizes& sizes)
    : k_(bundle.count("k", 1, sizes.reference_rows)),
      means_(bundle.matrix("class_means", sizes.classes, sizes.feature)),
      index_(bundle.matrix("bank", sizes.reference_rows, sizes.feature)) {}

void BoundaryScore::save(const BundleWriter& bundle) const {
  bundle.count("k", k_);
  bundle.matrix("class_means", means_);
  bundle.matrix("bank", index_.references());
}

void BoundaryScore::assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const {
  scratch.found.resize(results.size() * k_);
  index_.search(batch.features, k_, batch.exclusion, scratch.found, scratch.search);
  scratch.rows.resize(1, batch.features.columns());
  scratch.values.resize(means_.rows());
  const std::span<float> offsets = scratch.rows[0];
  for (size_t row = 0; row < results.size(); ++row) {
    const std::span<const float> feature = batch.features[row];
    const std::span<const Neighbor> neighbors = std::span(scratch.found).subspan(row * k_, k_);
    std::ranges::fill(offsets, 0.0F);
    double distances = 0;
    for (const Neighbor& neighbor : neighbors) {
      if (std::isinf(neighbor.distance)) break;
      const std::span<const float> other = index_.references()[neighbor.row];
      for (size_t i = 0; i < offsets.size(); ++i) offsets[i] += other[i] - feature[i];
      distances += neighbor.distance;
    }
    for (float& offset : offsets) offset = std::abs(offset);
    for (size_t c = 0; c < means_.rows(); ++c) scratch.values[c] = kernels::squared_distance(feature, means_[c]);
    results[row].score = unsaturated_coefficient(kernels::sum(offsets), distances);
    results[row].nearest = argmin(scratch.values);
    results[row].set_neighbors(neighbors);
  }
}

std::vector<size_t> boundary_points(std::span<const double> scores, double phi) {
  std::vector<size_t> rows = all_rows(scores.size());
  std::ranges::stable_sort(rows, std::greater(), [&](size_t row) { return scores[row]; });
  rows.resize(round_to_size(phi * static_cast<double>(scores.size())));
  return rows;
}

}  // namespace hrrp
