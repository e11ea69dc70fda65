#pragma once

#include <span>

#include "core/random.h"

namespace hrrp {

/// The mean power of the cells that hold only noise, from the powers of all cells.
///
/// Noise power is exponentially distributed, so the cells up to twice its mean n average 0.687 n. Starting from the
/// mean of all cells, that relation is iterated down to its fixed point, where the echo has dropped out.
float estimate_noise_power(std::span<const float> powers);

/// a = |a + n|, for complex Gaussian n of the given power.
void add_noise(std::span<float> amplitudes, float power, Random& random);
/// The same for complex cells, where cell i gets `shares[i]` of the power.
void add_noise(std::span<std::complex<float>> cells, std::span<const float> shares, float power, Random& random);

}  // namespace hrrp
