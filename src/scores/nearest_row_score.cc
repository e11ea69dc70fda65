#include "scores/nearest_row_score.h"

#include <algorithm>
#include <cmath>

#include "kernels/vector.h"

namespace hrrp {
namespace {

// Scores each query by its k-th nearest row, or by the farthest where an exclusion leaves fewer.
void score_by_distance(const NeighborIndex& index, ConstView queries, size_t k, Exclusion exclusion,
                       std::span<Assessment> results, Score::Scratch& scratch) {
  const size_t wanted = std::max(k, Assessment().neighbors.size());
  scratch.found.resize(queries.rows() * wanted);
  index.search(queries, wanted, exclusion, scratch.found, scratch.search);
  for (size_t row = 0; row < queries.rows(); ++row) {
    const std::span<const Neighbor> found = std::span(scratch.found).subspan(row * wanted, wanted);
    results[row].set_neighbors(found);
    for (const Neighbor& neighbor : found.first(k)) {
      if (std::isfinite(neighbor.distance)) results[row].score = neighbor.distance;
    }
  }
}

}  // namespace

void copy_at_unit_length(ConstView rows, Matrix& result) {
  result.resize(rows.rows(), rows.columns());
  std::ranges::copy(rows.values(), result.data());
  kernels::normalize_rows(result);
}

Matrix at_unit_length(Matrix rows) {
  kernels::normalize_rows(rows);
  return rows;
}

DeepKnnScore::DeepKnnScore(const ScoreFitting& fitting)
    : k_(fitting.k), index_(at_unit_length(Matrix(fitting.rows.features))) {
  require_neighbors(k_, index_.references().rows());
}

DeepKnnScore::DeepKnnScore(const BundleReader& bundle, const ScoreSizes& sizes)
    : k_(bundle.count("k", 1, sizes.reference_rows)),
      index_(bundle.matrix("bank", sizes.reference_rows, sizes.feature)) {}

void DeepKnnScore::save(const BundleWriter& bundle) const {
  bundle.count("k", k_);
  bundle.matrix("bank", index_.references());
}

void DeepKnnScore::assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const {
  copy_at_unit_length(batch.features, scratch.rows);
  score_by_distance(index_, scratch.rows, k_, batch.exclusion, results, scratch);
}

NearestProfileScore::NearestProfileScore(const ScoreFitting& fitting)
    : labels_(fitting.labels.begin(), fitting.labels.end()), index_(Matrix(fitting.rows.profiles)) {}

NearestProfileScore::NearestProfileScore(const BundleReader& bundle, const ScoreSizes& sizes)
    : labels_(bundle.indices("labels", sizes.reference_rows, sizes.classes)),
      index_(bundle.matrix("bank", sizes.reference_rows, sizes.profile)) {}

void NearestProfileScore::save(const BundleWriter& bundle) const {
  bundle.indices("labels", labels_);
  bundle.matrix("bank", index_.references());
}

void NearestProfileScore::assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const {
  score_by_distance(index_, batch.profiles, 1, batch.exclusion, results, scratch);
  for (Assessment& result : results) result.nearest = labels_[result.neighbors[0].row];
}

}  // namespace hrrp
