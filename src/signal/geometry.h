#pragma once

#include <cstddef>

namespace hrrp {

inline constexpr double kLightSpeed = 299'792'458;

/// The size of a profile. A row of amplitudes has its channels one after another.
struct Geometry {
  std::size_t cells = 0;
  std::size_t channels = 1;

  std::size_t size() const { return cells * channels; }
  bool operator==(const Geometry&) const = default;
};

}  // namespace hrrp
