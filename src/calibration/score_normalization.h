#pragma once

#include <array>
#include <span>

#include "archive/bundle.h"

namespace hrrp {

/// What makes a known profile score high or low without being news.
struct Covariates {
  double log_noise = 0;      ///< Of the noise's share of the energy.
  double log_sharpness = 0;  ///< Of the sum of the fourth powers: few bright cells are easier to match than many.

  static Covariates of(std::span<const float> profile, float noise_share);
};

/// The mean and the spread of a score among known profiles, as functions of their covariates.
/// Beyond the covariates that it was fitted to, it keeps the values of the nearest ones.
class ScoreNormalization {
 public:
  /// Leaves a score as it is.
  ScoreNormalization() = default;
  /// With `conditional` false, the mean and the spread are constants.
  ScoreNormalization(std::span<const double> scores, std::span<const Covariates> covariates, bool conditional);
  explicit ScoreNormalization(const BundleReader& bundle);
  void save(const BundleWriter& bundle) const;

  /// (score - mean) / spread.
  double standardize(double score, const Covariates& covariates) const;

  static constexpr size_t kTerms = 4;
  using Terms = std::array<double, kTerms>;

 private:
  Terms terms(const Covariates& covariates) const;

  std::array<double, 4> limits_{};  // The lowest and highest noise, then sharpness.
  Terms mean_{};
  Terms log_spread_{};
};

}  // namespace hrrp
