#pragma once

#include "scores/score.h"

namespace hrrp {

/// The least squared Mahalanobis distance to a class's mean, with the pooled covariance. The relative score (Ren et
/// al.) subtracts the distance under the mean and covariance of all rows. Dead units make a covariance singular, so
/// 1e-6 of its mean variance is added to its diagonal.
class MahalanobisScore final : public Score {
 public:
  MahalanobisScore(const ScoreFitting& fitting, bool relative);
  MahalanobisScore(const BundleReader& bundle, const ScoreSizes& sizes);

  void assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const override;
  void save(const BundleWriter& bundle) const override;

 private:
  Matrix centre_;
  Matrix whitening_;  // The pooled covariance's columns, then for the relative score those of all rows.
  Matrix whitened_means_;
};

}  // namespace hrrp
