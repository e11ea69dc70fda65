#include "formats/axis.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace hrrp {
namespace {

// The largest power of ten, up to `most`, of which all the values are multiples; 0 if it is too small to matter.
double rounding_of(std::span<const double> values, double most) {
  const double coarsest = std::pow(10.0, std::floor(std::log10(most)));
  for (const double unit : {coarsest, coarsest / 10}) {
    if (std::ranges::all_of(values, [&](double value) { return std::abs(std::remainder(value, unit)) < 1e-3 * unit; }))
      return unit;
  }
  return 0;
}

}  // namespace

bool is_evenly_spaced(std::span<const float> values) {
  if (values.size() < 3) return false;
  const double step = (static_cast<double>(values.back()) - values.front()) / static_cast<double>(values.size() - 1);
  for (size_t i = 1; i < values.size(); ++i) {
    if (!(std::abs(values[i] - values[i - 1] - step) < 0.05 * std::abs(step))) return false;
  }
  return true;
}

double step_of_sweep(std::span<const double> frequencies) {
  // A point that is off by this share of a step turns the phase of the farthest cell by 7 degrees.
  constexpr double kTolerance = 0.02;
  constexpr double kCoarsestRounding = 0.25;
  const double step = (frequencies.back() - frequencies.front()) / static_cast<double>(frequencies.size() - 1);
  require(std::isnormal(step), "its frequencies do not rise or fall evenly: they start at {} and end at {}",
          frequencies.front(), frequencies.back());
  const double allowed = kTolerance * std::abs(step) + rounding_of(frequencies, kCoarsestRounding * std::abs(step));
  for (std::size_t i = 0; i < frequencies.size(); ++i) {
    const double even = frequencies.front() + static_cast<double>(i) * step;
    require(std::abs(frequencies[i] - even) <= allowed,
            "its frequencies are not evenly spaced (point {} is at {:g}, and not at {:g}), so the sweep cannot be "
            "transformed; measure a linear sweep",
            i + 1, frequencies[i], even);
  }
  return step;
}

std::complex<double> from_polar(double size, bool in_decibels, double radians) {
  return (in_decibels ? std::pow(10.0, size / 20) : size) * std::exp(std::complex(0.0, radians));
}

}  // namespace hrrp
