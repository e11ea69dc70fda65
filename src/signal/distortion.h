// Random changes to a profile: small ones that leave it the same object, and large ones that make it another.
#pragma once

#include <span>

#include "core/matrix.h"
#include "core/random.h"
#include "signal/geometry.h"

namespace hrrp {

/// Adds noise with 1% to 60% of the profile's energy, evenly in decibels.
void add_random_noise(std::span<float> amplitudes, Random& random);

/// Multiplies the cells by gains within 50% of 1, which are correlated between neighbours.
void add_speckle(std::span<float> amplitudes, Random& random);

/// The same object at a slightly different aspect and range: stretched by up to 2% and moved by part of a cell.
void perturb(std::span<const float> amplitudes, Geometry geometry, Random& random, std::span<float> result);

/// A synthetic outlier: the echo is stretched or shrunk by 5% to 25%, or cut in two or many and the parts moved.
void make_outlier(std::span<const float> amplitudes, Geometry geometry, Random& random, std::span<float> result);

}  // namespace hrrp
