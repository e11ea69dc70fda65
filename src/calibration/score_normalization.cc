#include "calibration/score_normalization.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/statistics.h"

namespace hrrp {
namespace {

using Terms = Trend::Terms;

double dot(const Terms& left, const Terms& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

// Least squares by Gauss-Jordan elimination, with a little ridge on all but the constant term.
Terms regress(std::span<const Terms> terms, std::span<const double> values) {
  constexpr double kRidge = 2;
  std::array<Terms, Trend::kTerms> normal{};
  Terms solution{};
  for (size_t row = 0; row < terms.size(); ++row) {
    for (size_t i = 0; i < Trend::kTerms; ++i) {
      solution[i] += terms[row][i] * values[row];
      for (size_t j = 0; j < Trend::kTerms; ++j) normal[i][j] += terms[row][i] * terms[row][j];
    }
  }
  for (size_t i = 1; i < Trend::kTerms; ++i) normal[i][i] += kRidge;
  for (size_t pivot = 0; pivot < Trend::kTerms; ++pivot) {
    for (size_t i = 0; i < Trend::kTerms; ++i) {
      const double factor = i == pivot ? 0 : normal[i][pivot] / normal[pivot][pivot];
      solution[i] -= factor * solution[pivot];
      for (size_t j = 0; j < Trend::kTerms; ++j) normal[i][j] -= factor * normal[pivot][j];
    }
  }
  for (size_t i = 0; i < Trend::kTerms; ++i) solution[i] /= normal[i][i];
  return solution;
}

// -1 at `low` and 1 at `high`; 0 where they are the same.
double position(double value, double low, double high) {
  return high > low ? 2 * (std::clamp(value, low, high) - low) / (high - low) - 1 : 0;
}

}  // namespace

Conditions Conditions::of(std::span<const float> profile, float noise_share) {
  std::array<float, 16> sums{};
  for (size_t i = 0; i < profile.size(); i += sums.size()) {
    for (size_t j = 0; j < std::min(sums.size(), profile.size() - i); ++j) sums[j] += square(square(profile[i + j]));
  }
  return {std::log(noise_share + 1e-4), std::log(std::accumulate(sums.begin(), sums.end(), 1e-9))};
}

Trend::Trend(std::span<const double> scores, std::span<const Conditions> conditions, bool conditional) {
  if (conditional) {
    size_t next = 0;
    for (const auto member : {&Conditions::log_noise, &Conditions::log_sharpness}) {
      std::vector<double> values;
      for (const Conditions& row : conditions) values.push_back(row.*member);
      for (const double level : {0.005, 0.995}) limits_[next++] = select_quantile(values, level);
    }
  }
  std::vector<Terms> rows;
  for (const Conditions& row : conditions) rows.push_back(terms(row));
  mean_ = regress(rows, scores);
  std::vector<double> residuals(scores.size());
  for (size_t row = 0; row < rows.size(); ++row) residuals[row] = scores[row] - dot(mean_, rows[row]);
  // The offset keeps a residual near zero from having a vast logarithm.
  const double offset = 0.05 * square(standard_deviation(residuals)) + 1e-12;
  std::vector<double> log_sizes(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) log_sizes[row] = std::log(square(residuals[row]) + offset) / 2;
  log_spread_ = regress(rows, log_sizes);
  for (size_t row = 0; row < rows.size(); ++row) residuals[row] = standardize(scores[row], conditions[row]);
  log_spread_[0] += std::log(std::max(standard_deviation(residuals), 1.0));
}

Trend::Trend(const BundleReader& bundle) {
  std::ranges::copy(bundle.numbers("limits", limits_.size()), limits_.begin());
  std::ranges::copy(bundle.numbers("mean", kTerms), mean_.begin());
  std::ranges::copy(bundle.numbers("log_spread", kTerms), log_spread_.begin());
}

void Trend::save(const BundleWriter& bundle) const {
  bundle.numbers("limits", limits_);
  bundle.numbers("mean", mean_);
  bundle.numbers("log_spread", log_spread_);
}

Terms Trend::terms(const Conditions& conditions) const {
  const double noise = position(conditions.log_noise, limits_[0], limits_[1]);
  return {1, noise, square(noise), position(conditions.log_sharpness, limits_[2], limits_[3])};
}

double Trend::standardize(double score, const Conditions& conditions) const {
  const Terms row = terms(conditions);
  return (score - dot(mean_, row)) * std::exp(-dot(log_spread_, row));
}

}  // namespace hrrp
