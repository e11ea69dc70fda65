#pragma once

#include <span>

#include "signal/geometry.h"

namespace hrrp {

/// A cyclic Gaussian blur of a profile of cells x channels. It reaches `reach` cells, which is 2.5 deviations, and the
/// middle cell has the weight 1. The reach is less than the cells.
void blur(std::span<const float> profile, Geometry geometry, std::size_t reach, std::span<float> result);

}  // namespace hrrp
