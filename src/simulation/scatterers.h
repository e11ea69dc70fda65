#pragma once

#include <numbers>
#include <span>
#include <vector>

#include "core/matrix.h"
#include "core/random.h"
#include "signal/fourier.h"
#include "signal/geometry.h"

// The point-scatterer model that every simulator uses. Speckle and glint come from the coherent sum.

namespace hrrp::simulation {

/// In metres from the body's centre: x forward, y to the left, z up.
struct Scatterer {
  double x = 0;
  double y = 0;
  double z = 0;
  double amplitude = 1;
  double facing = 0;       ///< The azimuth that it is brightest towards.
  double directivity = 0;  ///< 0 for a sphere; its lobe is about 1 / sqrt(directivity) radians wide.
  bool rotates = false;    ///< A propeller, whose phase is new in each pulse.
};

using Body = std::vector<Scatterer>;

/// One scatterer as the radar sees it.
struct Return {
  double range_m;  ///< From the first cell.
  double cross_range_m;
  std::complex<double> amplitude;
};

/// Where the body's centre is, and from where in its own frame it is seen, in radians.
struct Pose {
  double range_m = 0;
  double cross_range_m = 0;
  double azimuth = 0;
  double elevation = 0;
};

std::vector<Return> returns_of(const Body& body, const Pose& pose, Random& random);

struct Radar {
  double carrier_hz = 0;
  double bandwidth_hz = 0;
  size_t cells = 0;
  bool windows = true;  ///< Hamming; without it, sidelobes are 13 dB down.

  double cell_m() const { return kLightSpeed / (2 * bandwidth_hz); }
};

/// Samples the band at one frequency a cell, and compresses the sweep. Safe to share between threads.
class Receiver {
 public:
  explicit Receiver(const Radar& radar);

  /// Before compression: the sum of a exp(-4 pi j f r / c) at each frequency f.
  std::vector<Complex> sweep(std::span<const Return> returns) const;
  std::vector<Complex> echo(std::span<const Return> returns) const { return compress(sweep(returns)); }
  /// Receiver noise of power 1 a cell, which has passed the same window.
  std::vector<Complex> noise(Random& random) const;

 private:
  std::vector<Complex> compress(std::vector<Complex> sweep) const;

  Radar radar_;
  Fourier inverse_;
  std::vector<float> window_;
};

/// The gain that gives the cells within 20 dB of the echo's peak this mean power over noise of power 1.
float gain_for_snr(std::span<const Complex> echo, double snr_db);

constexpr double radians(double degrees) { return degrees * std::numbers::pi / 180; }

}  // namespace hrrp::simulation
