#pragma once

#include <vector>

#include "core/monitor.h"
#include "separation/scene.h"

namespace hrrp {

/// The training rows that hold a target, as scenes.
struct SingleTargets {
  /// Warns of rows with under two strong cells, and throws if a class has no other.
  SingleTargets(const Dataset& data, Monitor& monitor);

  std::vector<Scene> scenes;
  std::vector<size_t> labels;
  std::vector<size_t> rows;
};

}  // namespace hrrp
