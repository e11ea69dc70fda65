#pragma once

#include "core/matrix.h"
#include "core/statistics.h"
#include "hrrp/encoding.h"
#include "signal/fourier.h"
#include "signal/geometry.h"

namespace hrrp {

inline float magnitude(Complex value) {
  return static_cast<float>(std::sqrt(square<double>(value.real()) + square<double>(value.imag())));
}

/// Undoes blemishes of the receiver, in this order, so that a profile is its echo over a floor of noise.
struct Conditioning {
  /// The cells that are kept, where the others are zero padding in every training profile.
  std::optional<Gate> live_cells;
  /// For log video: the decibels of one unit of the values. 0 for linear amplitudes.
  double db_per_unit = 0;
  /// A leak or background common to all profiles, at unit length: one row of amplitudes, or of complex cells as pairs.
  /// Each profile loses its projection on it, so the gain may vary.
  Matrix background;
  /// Whether runs of zeros, from padding or blanking, are filled with noise at the level of the other cells.
  bool fills_blanks = false;

  bool is_identity() const { return !live_cells && db_per_unit == 0 && background.empty() && !fills_blanks; }
  bool needs_phase(size_t values) const { return background.columns() == 2 * values; }

  Geometry geometry_after(Geometry given) const {
    return live_cells ? Geometry{live_cells->end - live_cells->begin, given.channels} : given;
  }

  /// All but the cutting, in place. The profile becomes valid, as a constant if nothing is left of it. `cells` are its
  /// complex cells or none.
  void apply(std::span<float> amplitudes, std::span<Complex> cells, std::vector<float>& scratch) const;
};

// These look at a sample of valid profiles.

/// The cells from the first to the last that any row has a value in, if the others are a run of zeros.
std::optional<Gate> cells_within_padding(ConstView amplitudes, Geometry geometry);
/// The scale of values whose floor is the logarithm of receiver noise, or else 0.
double log_video_scale(ConstView amplitudes);
/// Whether many rows have runs of zeros, and a floor of noise in their other cells.
bool has_blanks(ConstView amplitudes);
/// What the rows have in common, if that is most of their energy. `complex_cells` may be empty.
Matrix common_background(ConstView amplitudes, ConstView complex_cells);

}  // namespace hrrp
