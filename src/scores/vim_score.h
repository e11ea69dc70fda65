#pragma once

#include "scores/score.h"

namespace hrrp {

/// Wang et al.'s virtual-logit matching: alpha r - log-sum-exp(z). r is the length of f + pinv(W) b outside the main
/// half of the training features' directions, and alpha = mean max z / mean r on the training rows.
class VimScore final : public Score {
 public:
  explicit VimScore(const ScoreFitting& fitting);
  VimScore(const BundleReader& bundle, const ScoreSizes& sizes);

  void assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const override;
  void save(const BundleWriter& bundle) const override;

 private:
  void residuals(ConstView features, Scratch& scratch) const;

  Matrix origin_;
  Matrix minor_axes_;
  double alpha_ = 1;
};

}  // namespace hrrp
