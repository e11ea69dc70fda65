#pragma once

#include "scores/score.h"

namespace hrrp {

/// -log(1 - tanh(a) tanh(b)). It has the order of the product itself, which rounds to 1 when a and b pass 19.
double unsaturated_coefficient(double a, double b);

/// The boundary detection coefficient (the open-set paper, equations 5 to 7). With e_j the offsets from a
/// feature to its k nearest training features, a = |sum of e_j|_1, b = sum of |e_j|_2, and BDC = tanh(a) tanh(b).
/// The score is -log(1 - BDC), and the class is that of the nearest class mean (equation 9).
class BoundaryScore final : public Score {
 public:
  explicit BoundaryScore(const ScoreFitting& fitting);
  BoundaryScore(const BundleReader& bundle, const ScoreSizes& sizes);

  void assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const override;
  const NeighborIndex* index() const override { return &index_; }
  ConstView reference_features() const override { return index_.references(); }
  void save(const BundleWriter& bundle) const override;

 private:
  size_t k_;
  Matrix means_;
  NeighborIndex index_;
};

/// The rows with the round(n phi) largest scores, largest first (algorithm 1).
std::vector<size_t> boundary_points(std::span<const double> scores, double phi);

}  // namespace hrrp
