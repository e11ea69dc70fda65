#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hrrp/encoding.h"
#include "signal/fourier.h"
#include "signal/geometry.h"

namespace hrrp {

std::string_view name_of(Scale scale);
std::string_view name_of(Domain domain);
Scale parse_scale(std::string_view name);
Domain parse_domain(std::string_view name);

/// From and to "A:B".
Gate parse_gate(std::string_view text);
std::string text_of(Gate gate);

/// Range cells before any gate. The size is 0 where it is not known.
struct Grid {
  std::size_t cells = 0;
  double cell_m = 0;
};

/// Turns a row of values into amplitudes along range: transform, magnitude, resampling, gate.
class Decoder {
 public:
  struct Scratch {
    std::vector<Complex> cells;
    std::vector<Complex> fourier;
    std::vector<float> amplitudes;
    std::vector<float> sorted;
  };

  /// `stored` is the row as given. With a `target` grid the result is on it, or the constructor throws.
  Decoder(const Encoding& encoding, Geometry stored, bool complex, double cell_m = 0, std::optional<Grid> target = {});

  const Encoding& encoding() const { return encoding_; }
  Geometry stored() const { return stored_; }
  Geometry geometry() const { return {gate_.end - gate_.begin, stored_.channels}; }
  Grid grid() const { return grid_; }
  bool resamples() const { return step_ != 1; }
  /// Whether the cells along range are complex. Resampling loses that.
  bool gives_phase() const { return (complex_ || fourier_) && !resamples(); }
  /// Whether real values are amplitudes already, and all are kept.
  bool is_identity() const;

  /// False if a value is negative where none can be. Allocates only while `scratch` grows. Where there is a
  /// phase, `cells` may ask for the complex cells too.
  bool decode(std::span<const float> values, std::span<float> amplitudes, Scratch& scratch,
              std::span<Complex> cells = {}) const;
  bool decode(std::span<const Complex> values, std::span<float> amplitudes, Scratch& scratch,
              std::span<Complex> cells = {}) const;
  /// Keeps the phase, for one channel. Does not resample.
  void decode(std::span<const Complex> values, std::span<Complex> cells, Scratch& scratch) const;

 private:
  void compress(Scratch& scratch) const;
  void finish_complex(std::size_t channel, std::span<float> amplitudes, std::span<Complex> cells,
                      Scratch& scratch) const;
  void finish(std::span<float> amplitudes, Scratch& scratch) const;
  void resample(std::span<float> amplitudes, Scratch& scratch) const;

  Encoding encoding_;
  Geometry stored_;
  bool complex_;
  std::size_t own_cells_;
  Grid grid_;
  Gate gate_;
  double step_ = 1;  // Own cells for each cell of the grid.
  std::optional<Fourier> fourier_;
  std::vector<float> window_;
};

}  // namespace hrrp
