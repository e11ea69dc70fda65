#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace hrrp {

/// The Catmull-Rom cubic through the values, at a place counted in cells. Places beyond an end are mirrored in it.
inline float interpolate(std::span<const float> values, double place) {
  const auto last = static_cast<std::ptrdiff_t>(values.size()) - 1;
  const auto end = static_cast<double>(last);
  place = std::max(end - std::abs(end - std::abs(place)), 0.0);
  const auto cell = static_cast<std::ptrdiff_t>(place);
  const auto t = static_cast<float>(place - static_cast<double>(cell));
  const auto at = [&](std::ptrdiff_t i) { return values[static_cast<std::size_t>(std::clamp(i, {}, last))]; };
  const float a = at(cell - 1);
  const float b = at(cell);
  const float c = at(cell + 1);
  const float d = at(cell + 2);
  return b + 0.5F * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

}  // namespace hrrp
