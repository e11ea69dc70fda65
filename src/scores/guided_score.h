#pragma once

#include "scores/score.h"

namespace hrrp {

/// Park et al.'s NNGuide: -e(z) times the mean of the ten largest e(z_i) cos(f, f_i) over the training rows, where e
/// is the log-sum-exp.
class GuidedScore final : public Score {
 public:
  explicit GuidedScore(const ScoreFitting& fitting);
  GuidedScore(const BundleReader& bundle, const ScoreSizes& sizes);

  void assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const override;
  void save(const BundleWriter& bundle) const override { bundle.matrix("bank", index_.references()); }
  std::string_view reference_contents() const override { return "features"; }
  size_t memory_bytes() const override { return index_.memory_bytes(); }

 private:
  NeighborIndex index_;
};

}  // namespace hrrp
