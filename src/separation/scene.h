#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "data/dataset.h"

namespace hrrp {

/// A cell is strong when its power is this many times the noise: 13 dB. A threshold tied to the peak would hide
/// the weaker of two targets.
inline constexpr float kStrongPower = 20;

/// One scene as a radar gives it.
struct SceneRow {
  std::span<const Complex> sum;
  std::span<const Complex> diff;
  double cell_m = 0;
  double range_m = 0;
  double slope = 0;
  double noise_power = NAN;  ///< Estimated unless it is given.
  bool angle_only = false;   ///< Whether diff / sum has no imaginary part, because only the angle was recorded.
  size_t true_count = 0;     ///< For the one comparison that is told it.
};

/// Throws, naming the option that supplies it, if the data lacks angles, `cell_m`, `range_m` or `slope`.
void require_scene_geometry(const Dataset& data);
SceneRow scene_row(const Dataset& data, size_t row);

/// Whether the floor of noise and clutter may change along range.
enum class Floor : bool { even, measured };

/// A scene in the units of separation: the sum channel s has noise and clutter of power 1 a cell, and the offset
/// channel y = range x diff / slope makes y / s the cross-range in metres (the multi-target paper, equation 4).
struct Scene {
  /// False if a value is not finite or all are zero. Allocates only while the scene grows.
  bool load(const SceneRow& row, Floor floor = Floor::measured);
  /// Fills `powers` and `strong` from the sum channel.
  void measure();
  /// Leaves what a radar keeps that records only amplitudes and angles.
  void drop_phase();

  size_t cells() const { return sum.size(); }
  double range_at(double cell) const { return range_m + cell * cell_m; }
  Complex ratio(size_t cell) const { return offset[cell] * std::conj(sum[cell]) / powers[cell]; }
  float cross_range(size_t cell) const { return ratio(cell).real(); }

  std::vector<Complex> sum;
  std::vector<Complex> offset;
  float offset_noise = 0;  ///< The noise power of y.
  double cell_m = 0;
  double range_m = 0;
  bool angle_only = false;
  size_t true_count = 0;
  bool has_even_floor = true;  ///< Whether one level served for all cells.

  std::vector<float> powers;
  std::vector<size_t> strong;
};

}  // namespace hrrp
