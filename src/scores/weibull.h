#pragma once

#include <cmath>
#include <optional>
#include <span>

namespace hrrp {

/// F(t) = 1 - exp(-(t / scale)^shape).
struct Weibull {
  /// By maximum likelihood. Nothing unless three or more values are above zero, and not all equal.
  static std::optional<Weibull> fit(std::span<const double> values);

  /// -log(1 - F(t)), capped where it would overflow.
  double hazard(double t) const { return std::exp(std::min(shape * std::log(t / scale), 600.0)); }
  double share_below(double t) const { return -std::expm1(-hazard(t)); }

  double shape = 1;
  double scale = 1;
};

}  // namespace hrrp
