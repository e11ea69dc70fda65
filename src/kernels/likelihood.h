#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/matrix.h"

// Densities of many cells at once.

namespace hrrp::kernels {

/// x = exp(x), for x of at most 0.
void exponentiate(std::span<float> x);

/// With a = spread_a + noise and b = spread_b + noise, the density is
/// (a b)^-1/2 (1 + (real - centre)^2 / a + imaginary^2 / b)^-2. Without `imaginary`, b is 1.
struct HeavyTail {
  float centre;
  float spread_a;
  float spread_b;
};
void heavy_tailed_densities(HeavyTail tail, std::span<const float> real, const float* imaginary, const float* noise,
                            float* densities);

/// A weighted sum of rows of a table. Terms beyond `count` are not read.
struct Mixture {
  std::array<std::uint16_t, 5> rows{};
  std::uint16_t count = 0;
  std::array<float, 5> weights{};
};

/// For each mixture, the sum over columns of log(floor + its value). The values must stay under 1e9, and the floor
/// above 1e-9, since four are multiplied before each logarithm. The table's columns are a multiple of 16.
void mixture_log_likelihoods(ConstView table, std::span<const float> floor, std::span<const Mixture> mixtures,
                             float* results);

}  // namespace hrrp::kernels
