#pragma once

#include <span>
#include <utility>
#include <vector>

#include "data/dataset.h"

namespace hrrp::metrics {

/// A found target may lie this far outside the true box, in metres.
inline constexpr double kBoxMargin = 1;

struct Position {
  double range_m;
  double cross_range_m;
};

/// One-to-one (true, found) pairs: as many as lie within their boxes, and of those the set with the least distance.
std::vector<std::pair<size_t, size_t>> match_targets(std::span<const TrueTarget> truth,
                                                     std::span<const Position> found);

}  // namespace hrrp::metrics
