#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/error.h"

namespace hrrp {

/// What a model may rely on beyond a profile's shape. Each must then not change between training and use.
struct Cues {
  bool level = false;     ///< The absolute amplitude.
  bool phase = false;     ///< Of the complex cells.
  bool position = false;  ///< Where the echo lies in the range gate.

  static constexpr std::array<std::pair<std::string_view, bool Cues::*>, 3> kNames{
      {{"level", &Cues::level}, {"phase", &Cues::phase}, {"position", &Cues::position}}};

  /// All but the named ones.
  static Cues without(const std::vector<std::string>& names) {
    Cues cues;
    for (const auto& [name, member] : kNames) cues.*member = std::ranges::count(names, name) == 0;
    return cues;
  }

  std::vector<std::string> names() const {
    std::vector<std::string> own;
    for (const auto& [name, member] : kNames) {
      if (this->*member) own.emplace_back(name);
    }
    return own;
  }

  constexpr bool cover(Cues needed) const {
    return (level || !needed.level) && (phase || !needed.phase) && (position || !needed.position);
  }
  bool operator==(const Cues&) const = default;
  constexpr Cues operator|(Cues other) const {
    return {level || other.level, phase || other.phase, position || other.position};
  }
};

}  // namespace hrrp
