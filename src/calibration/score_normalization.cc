#include "calibration/score_normalization.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/statistics.h"

namespace hrrp {
namespace {

using Terms = ScoreNormalization::Terms;

double dot(const Terms& left, const Terms& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

// Least squares, with a ridge of two rows on all but the constant term.
Terms regress(std::span<const Terms> terms, std::span<const double> values) {
  constexpr double kRidge = 2;
  Eigen::Matrix4d normal = Eigen::Vector4d(0, kRidge, kRidge, kRidge).asDiagonal();
  Eigen::Vector4d moments = Eigen::Vector4d::Zero();
  for (size_t row = 0; row < terms.size(); ++row) {
    const Eigen::Map<const Eigen::Vector4d> own(terms[row].data());
    normal += own * own.transpose();
    moments += own * values[row];
  }
  Terms solution{};
  Eigen::Map<Eigen::Vector4d>(solution.data()) = normal.inverse() * moments;
  return solution;
}

// -1 at `low` and 1 at `high`; 0 where they are the same.
double position(double value, double low, double high) {
  return high > low ? 2 * (std::clamp(value, low, high) - low) / (high - low) - 1 : 0;
}

}  // namespace

Covariates Covariates::of(std::span<const float> profile, float noise_share) {
  std::array<float, 16> sums{};
  for (size_t i = 0; i < profile.size(); i += sums.size()) {
    for (size_t j = 0; j < std::min(sums.size(), profile.size() - i); ++j) sums[j] += square(square(profile[i + j]));
  }
  return {std::log(noise_share + 1e-4), std::log(std::accumulate(sums.begin(), sums.end(), 1e-9))};
}

ScoreNormalization::ScoreNormalization(std::span<const double> scores, std::span<const Covariates> covariates,
                                       bool conditional) {
  if (conditional) {
    size_t next = 0;
    for (const auto member : {&Covariates::log_noise, &Covariates::log_sharpness}) {
      std::vector<double> values;
      for (const Covariates& row : covariates) values.push_back(row.*member);
      for (const double level : {0.005, 0.995}) limits_[next++] = select_quantile(values, level);
    }
  }
  std::vector<Terms> rows;
  for (const Covariates& row : covariates) rows.push_back(terms(row));
  mean_ = regress(rows, scores);
  std::vector<double> residuals(scores.size());
  for (size_t row = 0; row < rows.size(); ++row) residuals[row] = scores[row] - dot(mean_, rows[row]);
  // The offset keeps a residual near zero from having a vast logarithm.
  const double offset = 0.05 * square(standard_deviation(residuals)) + 1e-12;
  std::vector<double> log_sizes(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) log_sizes[row] = std::log(square(residuals[row]) + offset) / 2;
  log_spread_ = regress(rows, log_sizes);
  for (size_t row = 0; row < rows.size(); ++row) residuals[row] = standardize(scores[row], covariates[row]);
  log_spread_[0] += std::log(std::max(standard_deviation(residuals), 1.0));
}

ScoreNormalization::ScoreNormalization(const BundleReader& bundle) {
  std::ranges::copy(bundle.numbers("limits", limits_.size()), limits_.begin());
  std::ranges::copy(bundle.numbers("mean", kTerms), mean_.begin());
  std::ranges::copy(bundle.numbers("log_spread", kTerms), log_spread_.begin());
}

void ScoreNormalization::save(const BundleWriter& bundle) const {
  bundle.numbers("limits", limits_);
  bundle.numbers("mean", mean_);
  bundle.numbers("log_spread", log_spread_);
}

Terms ScoreNormalization::terms(const Covariates& covariates) const {
  const double noise = position(covariates.log_noise, limits_[0], limits_[1]);
  return {1, noise, square(noise), position(covariates.log_sharpness, limits_[2], limits_[3])};
}

double ScoreNormalization::standardize(double score, const Covariates& covariates) const {
  const Terms row = terms(covariates);
  return (score - dot(mean_, row)) * std::exp(-dot(log_spread_, row));
}

}  // namespace hrrp
