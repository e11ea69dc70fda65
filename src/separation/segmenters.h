#pragma once

#include <array>
#include <span>
#include <string_view>

#include "separation/clustering.h"
#include "separation/scene.h"

// The multi-target paper's way to cut a scene's strong cells into targets, its three comparisons, and a repair.

namespace hrrp {

/// What the segmenters learn from single targets.
struct SegmentRule {
  /// Each profile's strong cells, as (range, cross-range) in order of range.
  static SegmentRule learn(std::span<const Points> profiles);

  double radius = 0;        ///< Equation 2: the largest gap in range between neighbouring strong cells of any profile.
  size_t min_points = 0;    ///< Equation 3: the fewest strong cells of any profile, less one.
  double cross_spread = 0;  ///< The RMS cross-range of strong cells about their profile's mean.
  size_t count = 2;         ///< Of targets, for k-means on scenes that do not say.
};

/// A scene's strong cells as points, and their clusters.
struct Segmentation {
  Points take_points(const Scene& scene, double cross_scale = 1);

  std::vector<double> coordinates;
  Clustering clusters;
};

struct Segmenter {
  std::string_view name;
  std::string_view description;
  void (*segment)(const SegmentRule& rule, const Scene& scene, Segmentation& result);
  bool takes_count = false;  ///< Whether it is told the number of targets, by --k.
};

std::span<const Segmenter> segmenters();

/// The paper's four features of a segment, from the powers of a scene's cells with zeros outside it: its length,
/// its amplitude-weighted variance of range, the distance from its largest peak to the nearer end, and that peak over
/// the second largest.
std::array<float, 4> segment_features(std::span<const float> powers, double cell_m);

}  // namespace hrrp
