#pragma once

#include "scores/score.h"

namespace hrrp {

/// Rudd et al.'s extreme value machine. Each training feature has psi(d) = exp(-(d / l)^k), a Weibull fitted to half
/// its distances to the 50 nearest rows of other classes. A class keeps, greedily, enough rows to give all its rows a
/// psi of 0.5, and scores the mean of its four largest. The score is log(1 - log(the best mean)), which never ties.
class EvmScore final : public Score {
 public:
  explicit EvmScore(const ScoreFitting& fitting);
  EvmScore(const BundleReader& bundle, const ScoreSizes& sizes);

  void assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const override;
  std::string_view reference_contents() const override { return "features"; }
  size_t memory_bytes() const override { return kept_.values().size_bytes(); }
  void save(const BundleWriter& bundle) const override;

 private:
  Matrix kept_;  // Class by class.
  std::vector<size_t> class_ends_;
  std::vector<double> shapes_;
  std::vector<double> scales_;
};

}  // namespace hrrp
