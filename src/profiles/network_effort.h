#pragma once

#include <algorithm>

#include "core/statistics.h"
#include "data/dataset.h"

namespace hrrp {

/// The share of their full training that the default's networks get. The fewer rows there are for each cell, the less
/// a network adds to the other parts, and the sooner it stops gaining.
inline double network_effort(const Dataset& data) {
  constexpr size_t kRowsPerCellForFullEffort = 16;
  return std::min(share(data.rows(), kRowsPerCellForFullEffort * data.format.geometry.cells), 1.0);
}

}  // namespace hrrp
