#pragma once

#include <span>

#include "archive/bundle.h"
#include "separation/scene.h"

namespace hrrp {

/// Cells `begin` up to but not including `end`.
struct CellRun {
  size_t begin = 0;
  size_t end = 0;

  size_t size() const { return end - begin; }
};

/// The cells from the first to the last that are strong and within 30 dB of the peak. Empty if none is strong.
CellRun extent_of(std::span<const float> powers);
/// The median cross-range of the strong cells, of which there must be one.
float bearing_of(const Scene& scene);

/// Every length that unmixing uses, measured on single targets, so that no radar or kind of target needs tuning.
struct TargetScale {
  static TargetScale learn(std::span<const Scene> singles, std::span<const size_t> labels, size_t classes);
  static TargetScale load(const BundleReader& bundle);
  void save(const BundleWriter& bundle) const;

  /// Turns the offset channel back by the channels' phase error, and drops its phase if the training data had none.
  void prepare(Scene& scene) const;

  /// In cells: the median extents of the shortest and the longest class, and the 99% point of a target's widest gap.
  size_t shortest = 0;
  size_t longest = 0;
  size_t gap = 0;
  /// In metres: the distance between the bearings that are tried, which is about a target's spread across range.
  double step = 0;
  /// In steps squared: the spreads of the real and imaginary parts of y / s within one target.
  double real_spread = 0;
  double imaginary_spread = 0;
  /// The median peak power of the quietest class, over the noise.
  double usual_peak = 0;
  double phase_error = 0;
  bool angle_only = false;
};

}  // namespace hrrp
