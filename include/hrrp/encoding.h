#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace hrrp {

enum class Scale : std::uint8_t { linear, power, db };

enum class Domain : std::uint8_t {
  range,
  frequency,  ///< A sweep, which is inverse transformed.
  beat,       ///< Dechirped samples: the mean is removed, and the transform is one-sided when they are real.
};

/// Cells `begin` up to but not including `end`, counted from 0.
struct Gate {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool operator==(const Gate&) const = default;
};

/// Two channels, counted from 0, that become sum = A + B and diff = -j (B - A). Where B's phase leads A's, the angle is
/// positive.
struct Antennas {
  std::size_t a = 0;
  std::size_t b = 1;
  double spacing = 0.5;  ///< In wavelengths.

  bool operator==(const Antennas&) const = default;
};

/// What the values of a row are. A model remembers it, and applies it to all that it is given.
struct Encoding {
  Scale scale = Scale::linear;
  Domain domain = Domain::range;
  std::optional<Gate> gate;
  double db_per_count = 1;  ///< For `Scale::db`.

  /// A row is a frame of chirps x channels x cells. Its chirps are integrated at its strongest Doppler frequency, or in
  /// power if they have no phase.
  std::size_t chirps = 1;
  /// Any number of rows of an empty scene, whose mean is subtracted. Real values have no imaginary part.
  std::vector<std::complex<float>> background;
  std::vector<std::complex<float>> diff_background;  ///< The same, for a radar with its own difference channel.
  bool removes_static = false;                       ///< Subtracts the mean of each frame's chirps instead.
  std::optional<Antennas> antennas;
};

}  // namespace hrrp
