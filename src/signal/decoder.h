#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "signal/fourier.h"
#include "signal/geometry.h"

namespace hrrp {

enum class Scale : std::uint8_t { linear, power, db };
enum class Domain : std::uint8_t {
  range,
  frequency,  ///< A sweep, which is inverse transformed.
  beat,       ///< Dechirped samples: the mean is removed, and the transform is one-sided when they are real.
};

std::string_view name_of(Scale scale);
std::string_view name_of(Domain domain);
Scale parse_scale(std::string_view name);
Domain parse_domain(std::string_view name);

/// Cells `begin` up to but not including `end`, counted from 0.
struct Gate {
  std::size_t begin = 0;
  std::size_t end = 0;

  /// From "A:B".
  static Gate parse(std::string_view text);
  std::string text() const;
  bool operator==(const Gate&) const = default;
};

/// What the values of a row are.
struct Encoding {
  Scale scale = Scale::linear;
  Domain domain = Domain::range;
  std::optional<Gate> gate;
};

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

  Geometry stored() const { return stored_; }
  Geometry geometry() const { return {gate_.end - gate_.begin, stored_.channels}; }
  Grid grid() const { return grid_; }
  bool resamples() const { return step_ != 1; }
  /// Whether real values are amplitudes already, and all are kept.
  bool is_identity() const;

  /// False if a value is negative where none can be. Allocates only while `scratch` grows.
  bool decode(std::span<const float> values, std::span<float> amplitudes, Scratch& scratch) const;
  bool decode(std::span<const Complex> values, std::span<float> amplitudes, Scratch& scratch) const;
  /// Keeps the phase, for one channel. Does not resample.
  void decode(std::span<const Complex> values, std::span<Complex> cells, Scratch& scratch) const;

 private:
  void compress(Scratch& scratch) const;
  void finish_complex(std::span<float> amplitudes, Scratch& scratch) const;
  void finish(std::span<float> amplitudes, Scratch& scratch) const;
  void resample(std::span<float> amplitudes, Scratch& scratch) const;

  Encoding encoding_;
  Geometry stored_;
  std::size_t own_cells_;
  Grid grid_;
  Gate gate_;
  double step_ = 1;  // Own cells for each cell of the grid.
  std::optional<Fourier> fourier_;
  std::vector<float> window_;
};

}  // namespace hrrp
