#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace hrrp {

enum class Scale : std::uint8_t { linear, power, db };

enum class Domain : std::uint8_t {
  range,
  frequency,  ///< A sweep, which is inverse transformed.
  beat,       ///< Dechirped samples: the mean is removed, and the transform is one-sided when they are real.
};

/// Cells `begin` up to but not including `end`, counted from 0.
struct Gate {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool operator==(const Gate&) const = default;
};

/// What the values of a row are. A model remembers it, and applies it to all that it is given.
struct Encoding {
  Scale scale = Scale::linear;
  Domain domain = Domain::range;
  std::optional<Gate> gate;
};

}  // namespace hrrp
