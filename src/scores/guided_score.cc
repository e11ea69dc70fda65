#include "scores/guided_score.h"

#include "core/statistics.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

// One more coordinate brings all rows to one length. The nearest to a query that has 0 there are then the rows with
// the largest products.
Matrix references_of(const Activations& rows) {
  std::vector<float> energies(rows.features.rows());
  for (size_t row = 0; row < energies.size(); ++row)
    energies[row] = static_cast<float>(log_sum_exp(rows.class_scores[row]));
  const float longest = std::max(std::ranges::max(energies), -std::ranges::min(energies));
  Matrix references(energies.size(), rows.features.columns() + 1);
  for (size_t row = 0; row < energies.size(); ++row) {
    const std::span<float> own = references[row].first(rows.features.columns());
    std::ranges::copy(rows.features[row], own.begin());
    kernels::normalize(own);
    kernels::scale(own, energies[row], own);
    references[row].back() = std::sqrt(std::max(square(longest) - kernels::dot(own, own), 0.0F));
  }
  return references;
}

}  // namespace

GuidedScore::GuidedScore(const ScoreFitting& fitting) : index_(references_of(fitting.rows)) {}

GuidedScore::GuidedScore(const BundleReader& bundle, const ScoreSizes& sizes)
    : index_(bundle.matrix("bank", BundleReader::kAny, sizes.feature + 1)) {}

void GuidedScore::assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const {
  constexpr size_t kGuides = 10;
  const Matrix& references = index_.references();
  const float length = std::sqrt(kernels::dot(references[0], references[0]));
  scratch.rows.resize(results.size(), references.columns());
  for (size_t row = 0; row < results.size(); ++row) {
    *std::ranges::copy(batch.features[row], scratch.rows[row].begin()).out = 0;
    kernels::normalize(scratch.rows[row]);
    kernels::scale(scratch.rows[row], length,
                   scratch.rows[row]);  // Among the reference set's rows, the index prunes best.
  }
  scratch.found.resize(results.size() * kGuides);
  index_.search(scratch.rows, kGuides, batch.exclusion, scratch.found, scratch.search);
  for (size_t row = 0; row < results.size(); ++row) {
    scratch.values.clear();
    for (const Neighbor& guide : std::span(scratch.found).subspan(row * kGuides, kGuides)) {
      if (std::isfinite(guide.distance))
        scratch.values.push_back(kernels::dot(scratch.rows[row], references[guide.row]) / (length + 1e-30));
    }
    results[row].score = scratch.values.empty() ? 0 : -log_sum_exp(batch.class_scores[row]) * mean(scratch.values);
  }
}

}  // namespace hrrp
