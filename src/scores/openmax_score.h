#pragma once

#include "scores/score.h"
#include "scores/weibull.h"

namespace hrrp {

/// The log odds of OpenMax's "unknown". The logit of rank i, of the top A = min(3, K), loses (A + 1 - i) / A times
/// its class's `outlierness` of itself, and all that is lost makes the unknown logit. `logits` are overwritten.
double openmax_log_odds(std::span<float> logits, std::span<const double> outlierness);

/// Bendale and Boult's OpenMax. A class's outlierness is a Weibull, fitted to the largest distances of its rightly
/// classified training logits from their mean: 2% of them, and at least 20. Shrinking a negative logit would raise it,
/// so each row's smallest logit is subtracted first.
class OpenMaxScore final : public Score {
 public:
  explicit OpenMaxScore(const ScoreFitting& fitting);
  OpenMaxScore(const BundleReader& bundle, const ScoreSizes& sizes);

  void assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const override;
  void save(const BundleWriter& bundle) const override;

 private:
  Matrix means_;
  std::vector<double> shapes_;
  std::vector<double> scales_;
};

}  // namespace hrrp
