// Lower bounds on squared distances, which rule points out of a nearest-neighbour search.
#pragma once

#include <cstdint>
#include <span>

#include "core/matrix.h"

namespace hrrp::kernels {

inline constexpr size_t kLeafSize = 64;

/// bounds[i][j] = the squared distance from point i to box j, along the first axes. `low` and `high` are axes x boxes.
void box_distances(ConstView points, ConstView low, ConstView high, View bounds);

/// A leaf and a query are sequences of the same steps: a stage's coordinates, then the length of all later
/// coordinates. A leaf has `kLeafSize` values a step, and starts with one more step, its points' -|p|^2 / 2.
///
/// After each stage, closeness = p.q - |p|^2 / 2 is at most the sum so far plus the product of the two lengths.
struct LeafProbe {
  const float* query;
  float least_closeness;
  std::uint64_t survivors;     ///< Out: a bit for each point that reaches `least_closeness`.
  float closeness[kLeafSize];  ///< Out: set where the bit is.
};

/// `stages` has the number of coordinates in each. Probes are screened a few at a time, sharing the leaf's loads,
/// and are abandoned after the first stage at which no point can reach.
void screen_leaf(const float* leaf, std::span<const size_t> stages, std::span<LeafProbe> probes);

}  // namespace hrrp::kernels
