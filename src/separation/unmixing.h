#pragma once

#include <span>
#include <vector>

#include "separation/target_scale.h"

namespace hrrp {

/// Shares each cell of a segment among targets at known bearings.
///
/// Target t adds A_t to s, and A_t (x_t + glint) to y. With each A_t Gaussian of power p_t, the Wiener filter gives
/// A_t from s and y, and expectation-maximisation gives the p_t, which are smoothed along range.
class Unmixer {
 public:
  /// `powers` gets |A_t|^2: a row for each bearing, and a column for each cell of the segment.
  void run(const Scene& scene, CellRun segment, std::span<const double> bearings, const TargetScale& scale,
           Matrix& powers);

 private:
  template <size_t Targets>
  void iterate(std::span<const double> bearings, double offset_noise, double glint, View powers);

  std::vector<double> products_;
  std::vector<double> variances_;
  std::vector<double> updated_;
};

}  // namespace hrrp
