#pragma once

// Matching profiles at whole shifts, and reading them between their cells.

#include <array>
#include <span>

#include "core/matrix.h"

namespace hrrp::kernels {

/// dots[i][s] = the dot product of xs[i], which has `length` values, with y from `s step` on.
void sliding_dots(std::span<const float* const> xs, size_t length, const float* y, size_t step, View dots);

using FourRuns = std::array<const float*, 4>;

/// result[i] = the sum over t of weights[t][i] taps[t][i].
void weigh_taps(const FourRuns& weights, const FourRuns& taps, std::span<float> result);

}  // namespace hrrp::kernels
