#include "signal/noise.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/statistics.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

constexpr size_t kRun = 256;
constexpr size_t kStarts = 8192;

// Drawing Gaussians would cost more than training on them, so runs are read from a fixed pool at random places.
const std::vector<float>& gaussian_pool() {
  static const std::vector<float> pool = [] {
    Random random(0);
    std::vector<float> values(kStarts + kRun);
    for (float& value : values) value = static_cast<float>(random.normal());
    return values;
  }();
  return pool;
}

}  // namespace

float estimate_noise_power(std::span<const float> powers) {
  constexpr float kTruncatedMean = 0.686965F;  // 1 - 2 / (e^2 - 1)
  float noise = kernels::sum(powers) / static_cast<float>(powers.size());
  for (int iteration = 0; iteration < 12; ++iteration) {
    const kernels::Tally quiet = kernels::tally_up_to(powers, 2 * noise);
    const float next = quiet.sum / quiet.count / kTruncatedMean;
    if (!(next < noise)) break;
    noise = next;
  }
  return noise;
}

void add_noise(std::span<float> amplitudes, float power, Random& random) {
  const float deviation = std::sqrt(power / 2);
  for (size_t begin = 0; begin < amplitudes.size(); begin += kRun) {
    const float* real = &gaussian_pool()[random.below(kStarts)];
    const float* imaginary = &gaussian_pool()[random.below(kStarts)];
    const std::span<float> run = amplitudes.subspan(begin, std::min(kRun, amplitudes.size() - begin));
    for (size_t i = 0; i < run.size(); ++i) {
      run[i] = std::sqrt(square(run[i] + deviation * real[i]) + square(deviation * imaginary[i]));
    }
  }
}

void add_noise(std::span<std::complex<float>> cells, std::span<const float> shares, float power, Random& random) {
  for (size_t begin = 0; begin < cells.size(); begin += kRun) {
    const float* real = &gaussian_pool()[random.below(kStarts)];
    const float* imaginary = &gaussian_pool()[random.below(kStarts)];
    for (size_t i = 0; i < std::min(kRun, cells.size() - begin); ++i) {
      cells[begin + i] += std::sqrt(shares[begin + i] * power / 2) * std::complex(real[i], imaginary[i]);
    }
  }
}

}  // namespace hrrp
