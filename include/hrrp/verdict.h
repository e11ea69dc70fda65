#pragma once

#include <cstdint>

namespace hrrp {

enum class Verdict : std::uint8_t {
  known,
  unknown,
  invalid,  ///< All zero, or not finite.
  empty,    ///< A monopulse scene with no target.
};

}  // namespace hrrp
