#include "separation/unmixing.h"

#include <array>

#include "core/statistics.h"

namespace hrrp {
namespace {

// The powers change little after this many, and the time grows with each.
constexpr int kRounds = 10;
// Keeps a variance off zero, which it could never leave, and the covariance invertible when y has no noise.
constexpr double kRidge = 1e-3;

}  // namespace

// The covariance of (s, y) is [a b; b c]. With (U, W) its inverse times (s, y), A_t = p_t (U + x_t W).
template <size_t Targets>
void Unmixer::iterate(std::span<const double> bearings, double offset_noise, double glint, View powers) {
  const size_t cells = powers.columns();
  std::array<double, Targets> x{};
  std::copy_n(bearings.begin(), Targets, x.begin());
  const double* __restrict products = products_.data();
  double* __restrict p = variances_.data();
  double* __restrict updated = updated_.data();
  float* __restrict result = powers.data();
  for (int round = 0; round < kRounds; ++round) {
    for (size_t i = 0; i < cells; ++i) {
      double a = 1;
      double b = 0;
      double c = offset_noise;
      for (size_t t = 0; t < Targets; ++t) {
        a += p[t * cells + i];
        b += p[t * cells + i] * x[t];
        c += p[t * cells + i] * (square(x[t]) + glint);
      }
      const double inverse = 1 / (a * c - b * b);
      const auto power_of = [&](double of_sum, double of_offset) {
        return square(of_sum) * products[i] + 2 * of_sum * of_offset * products[cells + i] +
               square(of_offset) * products[2 * cells + i];
      };
      const double from_glint = glint * (power_of(-b * inverse, a * inverse) - a * inverse);
      for (size_t t = 0; t < Targets; ++t) {
        const double own = p[t * cells + i];
        const double of_sum = (c - b * x[t]) * inverse;
        const double of_offset = (a * x[t] - b) * inverse;
        const double power = square(own) * power_of(of_sum, of_offset);
        result[t * cells + i] = static_cast<float>(power);
        updated[t * cells + i] = own + (power + square(own) * (from_glint - of_sum - x[t] * of_offset)) / 2;
      }
    }
    for (size_t first = 0; first < Targets * cells; first += cells) {
      const size_t last = first + cells - 1;
      for (size_t i = first + 1; i < last; ++i) p[i] = (updated[i - 1] + 2 * updated[i] + updated[i + 1]) / 4;
      p[first] = updated[first];
      p[last] = updated[last];
    }
  }
}

void Unmixer::run(const Scene& scene, CellRun segment, std::span<const double> bearings, const TargetScale& scale,
                  Matrix& powers) {
  const size_t cells = segment.size();
  powers.resize(bearings.size(), cells);
  if (bearings.size() == 1) {
    std::copy_n(&scene.powers[segment.begin], cells, powers.data());
    return;
  }
  products_.resize(3 * cells);
  variances_.resize(bearings.size() * cells);
  updated_.resize(variances_.size());
  for (size_t i = 0; i < cells; ++i) {
    const std::complex<double> sum = scene.sum[segment.begin + i];
    const std::complex<double> offset = scene.offset[segment.begin + i];
    products_[i] = square(sum.real()) + square(sum.imag());
    products_[cells + i] = sum.real() * offset.real() + sum.imag() * offset.imag();
    products_[2 * cells + i] = square(offset.real()) + square(offset.imag());
    for (size_t t = 0; t < bearings.size(); ++t)
      variances_[t * cells + i] = products_[i] / static_cast<double>(bearings.size()) + kRidge;
  }
  const double glint = scale.real_spread * square(scale.step);
  if (bearings.size() == 2) iterate<2>(bearings, scene.offset_noise + kRidge * glint, glint, powers);
  if (bearings.size() == 3) iterate<3>(bearings, scene.offset_noise + kRidge * glint, glint, powers);
  for (float& power : powers.values()) power = std::max(power, 0.0F);
}

}  // namespace hrrp
