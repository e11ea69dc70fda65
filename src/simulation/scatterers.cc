#include "simulation/scatterers.h"

#include <cmath>

#include "core/parallel.h"
#include "core/statistics.h"
#include "data/dataset.h"
#include "kernels/product.h"

namespace hrrp::simulation {

std::vector<Return> returns_of(const Body& body, const Pose& pose, Random& random) {
  constexpr double kBackLobe = 0.2;
  const double along = std::cos(pose.azimuth);
  const double across = std::sin(pose.azimuth);
  std::vector<Return> returns;
  returns.reserve(body.size());
  for (const Scatterer& point : body) {
    const double nearer =
        (point.x * along + point.y * across) * std::cos(pose.elevation) + point.z * std::sin(pose.elevation);
    const double lobe =
        kBackLobe + (1 - kBackLobe) * std::exp(point.directivity * (std::cos(pose.azimuth - point.facing) - 1));
    returns.push_back({pose.range_m - nearer, pose.cross_range_m + point.y * along - point.x * across,
                       point.amplitude * lobe * (point.rotates ? random.phase() : 1)});
  }
  return returns;
}

Receiver::Receiver(const Radar& radar)
    : radar_(radar),
      inverse_(radar.cells, Fourier::Direction::inverse),
      window_(radar.windows ? hamming_window(radar.cells) : std::vector<float>(radar.cells, 1)) {}

// The sweep is the sum of a z^f. With f = 16 p + q that is a matrix product of (a z^16p) and (z^q), done in reals.
std::vector<Complex> Receiver::sweep(std::span<const Return> returns) const {
  constexpr size_t kFine = 16;
  const size_t coarse_steps = chunk_count(radar_.cells, kFine);
  Matrix coarse(coarse_steps, 2 * returns.size());
  Matrix fine(2 * returns.size(), 2 * kFine);
  for (size_t i = 0; i < returns.size(); ++i) {
    const double radians_per_hz = -4 * std::numbers::pi * returns[i].range_m / kLightSpeed;
    const std::complex<double> step =
        std::polar(1.0, radians_per_hz * radar_.bandwidth_hz / static_cast<double>(radar_.cells));
    std::complex<double> power = 1;
    for (size_t q = 0; q < kFine; ++q, power *= step) {
      as_complex(fine[2 * i])[q] = Complex(power);
      as_complex(fine[2 * i + 1])[q] = Complex(std::complex(-power.imag(), power.real()));
    }
    std::complex<double> term =
        returns[i].amplitude * std::polar(1.0, radians_per_hz * (radar_.carrier_hz - radar_.bandwidth_hz / 2));
    for (size_t p = 0; p < coarse_steps; ++p, term *= power) as_complex(coarse[p])[i] = Complex(term);
  }
  Matrix product(coarse_steps, 2 * kFine, 0);
  if (!returns.empty()) kernels::multiply(coarse, fine, product);
  const std::span<const Complex> samples = as_complex(product.values()).first(radar_.cells);
  return {samples.begin(), samples.end()};
}

std::vector<Complex> Receiver::noise(Random& random) const {
  std::vector<Complex> sweep(radar_.cells);
  for (Complex& sample : sweep) sample = Complex(random.complex_normal());
  return compress(std::move(sweep));
}

std::vector<Complex> Receiver::compress(std::vector<Complex> sweep) const {
  const float scale = 1 / std::sqrt(static_cast<float>(sweep.size()));
  for (size_t i = 0; i < sweep.size(); ++i) sweep[i] *= scale * window_[i];
  std::vector<Complex> scratch;
  inverse_.transform(sweep, scratch);
  return sweep;
}

float gain_for_snr(std::span<const Complex> echo, double snr_db) {
  std::vector<double> powers;
  for (const Complex cell : echo) powers.push_back(square(cell.real()) + square(cell.imag()));
  std::erase_if(powers, [least = powers[argmax(powers)] / 100](double power) { return power < least; });
  return static_cast<float>(std::sqrt(std::pow(10, snr_db / 10) / mean(powers)));
}

}  // namespace hrrp::simulation
