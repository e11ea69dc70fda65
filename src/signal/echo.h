// Tests of what a profile holds. All take valid profiles.
#pragma once

#include <span>

#include "signal/preprocessing.h"

namespace hrrp {

/// The noise's share of the energy is above the first in a row of noise alone, and below the second for a clear echo.
inline constexpr float kLeastNoiseShareOfNoise = 0.6F;
inline constexpr float kMostNoiseShareOfEcho = 0.4F;

/// Whether the rows are linear amplitudes over a floor of receiver noise, so that more noise and speckle are things
/// that could have happened to them. Compressed, averaged and oversampled profiles are not.
bool has_noise_floor(ConstView amplitudes);

/// Whether the row looks like receiver noise, with no cell higher than noise would reach.
bool is_only_noise(std::span<const float> amplitudes, Preprocessor::Scratch& scratch);

bool is_constant(std::span<const float> amplitudes);

}  // namespace hrrp
