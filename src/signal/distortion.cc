#include "signal/distortion.h"

#include <cmath>

#include "core/statistics.h"
#include "kernels/vector.h"
#include "signal/interpolation.h"
#include "signal/noise.h"
#include "signal/preprocessing.h"

namespace hrrp {
namespace {

struct Echo {
  double centre;
  double spread;
};

// The mean and deviation of range, weighted by the power above the mean power.
Echo locate(std::span<const float> amplitudes, Geometry geometry) {
  thread_local Buffer<float> weights;
  weights.resize(amplitudes.size());
  kernels::scale(amplitudes, 1 / kernels::finite_maximum(amplitudes), weights);
  kernels::compress(weights, std::sqrt(kernels::dot(weights, weights) / static_cast<float>(weights.size())), 1);
  double total = 1e-12;
  double first = 0;
  double second = 0;
  for (size_t channel = 0; channel < geometry.channels; ++channel) {
    for (size_t cell = 0; cell < geometry.cells; ++cell) {
      const double weight = weights[channel * geometry.cells + cell];
      if (weight == 0) continue;
      total += weight;
      first += weight * static_cast<double>(cell);
      second += weight * square(static_cast<double>(cell));
    }
  }
  return {first / total, std::sqrt(std::max(second / total - square(first / total), 1.0))};
}

// Cell i is read from centre + (i - centre) stretch + offset, and `jump` further if it lies beyond `cut`.
struct Warp {
  double centre = 0;
  double stretch = 1;
  double offset = 0;
  double cut = 0;
  double jump = 0;
  // Each stretch of `piece` cells is also moved by its own random amount.
  double piece = HUGE_VAL;
  double scatter = 0;
  Random random{0};
};

void apply(const Warp& warp, std::span<const float> amplitudes, Geometry geometry, std::span<float> result) {
  for (size_t start = 0; start < geometry.size(); start += geometry.cells) {
    const std::span<const float> channel = amplitudes.subspan(start, geometry.cells);
    Random random = warp.random;
    double piece_end = warp.piece * random.uniform(0.1, 1);
    double moved = 0;
    for (size_t cell = 0; cell < geometry.cells; ++cell) {
      const auto own = static_cast<double>(cell);
      if (own > piece_end) {
        piece_end += warp.piece;
        moved = warp.scatter * random.normal();
      }
      const double place =
          warp.centre + (own - warp.centre) * warp.stretch + warp.offset + moved + (own > warp.cut ? warp.jump : 0);
      result[start + cell] = std::abs(interpolate(channel, place));
    }
  }
  if (!is_valid_profile(result)) std::ranges::copy(amplitudes, result.begin());
}

Warp slight_warp(const Echo& echo, Random& random) {
  return {.centre = echo.centre, .stretch = random.uniform(0.98, 1.02), .offset = random.uniform(-0.5, 0.5)};
}

}  // namespace

void add_random_noise(std::span<float> amplitudes, Random& random) {
  kernels::scale(amplitudes, 1 / kernels::finite_maximum(amplitudes), amplitudes);
  const auto level = static_cast<float>(std::exp(random.uniform(std::log(0.01), std::log(0.6))));
  add_noise(amplitudes, level * kernels::dot(amplitudes, amplitudes) / static_cast<float>(amplitudes.size()), random);
}

void add_speckle(std::span<float> amplitudes, Random& random) {
  std::uint64_t bits = 0;
  float previous = 0;
  for (size_t i = 0; i < amplitudes.size(); ++i, bits >>= 8) {
    if (i % 8 == 0) bits = random.bits();
    const float next = static_cast<float>(bits & 0xff) / 127.5F - 1;
    amplitudes[i] *= 1 + 0.25F * (previous + next);
    previous = next;
  }
}

void perturb(std::span<const float> amplitudes, Geometry geometry, Random& random, std::span<float> result) {
  apply(slight_warp(locate(amplitudes, geometry), random), amplitudes, geometry, result);
}

void make_outlier(std::span<const float> amplitudes, Geometry geometry, Random& random, std::span<float> result) {
  const Echo echo = locate(amplitudes, geometry);
  // The slight warp leaves the same traces of interpolation as `perturb` does, so they give nothing away.
  Warp warp = slight_warp(echo, random);
  const double direction = random.sign();
  const double kind = random.uniform();
  if (kind < 0.33) {
    warp.stretch = std::exp(direction * random.uniform(0.05, 0.25));
  } else if (kind < 0.67) {
    warp.piece = std::max(4.0, echo.spread / 3) * random.uniform(1, 1.5);
    warp.scatter = std::max(1.0, echo.spread / 16) * random.uniform(1, 2);
    warp.random = Random(random.bits());
  } else {
    warp.cut = echo.centre + random.uniform(-1, 1) * echo.spread;
    warp.jump = direction * random.uniform(1, 3) * std::max(2.0, echo.spread / 8);
  }
  apply(warp, amplitudes, geometry, result);
}

}  // namespace hrrp
