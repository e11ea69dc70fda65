#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "hrrp/encoding.h"
#include "signal/encoding_text.h"
#include "signal/geometry.h"
#include "signal/integration.h"
#include "signal/range_transform.h"

namespace hrrp {

inline constexpr std::size_t kMaxChirps = 1 << 16;

/// diff / sum for each radian, at small angles.
double slope_of(const Antennas& antennas);

/// Range cells before any gate. What is not known is 0.
struct Grid {
  std::size_t cells = 0;
  double cell_m = 0;
  std::size_t samples = 0;  ///< The values that they were made from.
};

/// Turns a row of values into amplitudes along range: background, chirps, antennas, transform, magnitude, resampling,
/// gate.
class Decoder {
 public:
  struct Scratch {
    CoherentIntegrator::Scratch coherent;
    PowerIntegrator::Scratch power;
    std::vector<Complex> runs;
    RangeTransform::Scratch transform;
    std::vector<float> amplitudes;
    std::vector<float> sorted;
  };

  /// `stored` is the row as given, and counts a channel once for each chirp. With a `target` grid the result is on it,
  /// or the constructor throws.
  Decoder(const Encoding& encoding, Geometry stored, bool complex, double cell_m = 0, std::optional<Grid> target = {});

  /// With the mean of the background in place of its rows.
  const Encoding& encoding() const { return encoding_; }
  Geometry stored() const { return stored_; }
  /// Of two antennas, the profile is their sum.
  Geometry geometry() const { return {gate_.end - gate_.begin, encoding_.antennas ? 1 : channels_}; }
  Grid grid() const { return grid_; }
  bool takes_complex() const { return complex_; }
  bool resamples() const { return step_ != 1; }
  /// Whether the cells along range are complex. Resampling loses that.
  bool gives_phase() const { return coherent_ && !resamples(); }
  /// Whether real values are amplitudes already, and all are kept.
  bool is_identity() const;

  /// False if a value is negative where none can be. Allocates only while `scratch` grows. Where there is a
  /// phase, `cells` may ask for the complex cells too.
  bool decode(std::span<const float> values, std::span<float> amplitudes, Scratch& scratch,
              std::span<Complex> cells = {}) const;
  bool decode(std::span<const Complex> values, std::span<float> amplitudes, Scratch& scratch,
              std::span<Complex> cells = {}) const;
  /// The difference channel of the row that was just decoded with this scratch: that of the antennas, which needs no
  /// `values`, or else the radar's own.
  void decode_diff(std::span<const Complex> values, std::span<Complex> cells, Scratch& scratch) const;

 private:
  void check_sizes() const;
  void check_encoding() const;
  void decode_with_phase(const Frame& frame, std::span<float> amplitudes, Scratch& scratch,
                         std::span<Complex> cells) const;
  void finish(std::span<float> amplitudes, Scratch& scratch) const;
  void resample(std::span<float> amplitudes, Scratch& scratch) const;

  Encoding encoding_;
  Geometry stored_;
  bool complex_;
  std::size_t channels_;  // Of one chirp.
  std::size_t own_cells_;
  Grid grid_;
  Gate gate_;
  double step_ = 1;  // Own cells for each cell of the grid.
  std::optional<CoherentIntegrator> coherent_;
  std::optional<PowerIntegrator> power_;
  std::optional<RangeTransform> transform_;
};

}  // namespace hrrp
