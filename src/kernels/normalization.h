// Batch norm, average pooling and activation in one pass over a signal stored as positions x channels.
// Pointers to coefficients and sums have one value a channel.
#pragma once

#include "core/matrix.h"

namespace hrrp::kernels {

/// Adds each column's sum and sum of squares.
void add_moments(ConstView signal, float* sums, float* squares);

struct Pooling {
  bool halves;  ///< Whether pairs of positions are averaged; an odd last position is dropped.
  float leak;
};

/// output = activate(factor pool(signal) + offset).
void normalize_and_pool(Pooling pooling, ConstView signal, const float* factor, const float* offset, View output);

/// With g the gradient before the activation, adds the sums of g and of g (pool(signal) - mean).
void add_gradient_moments(Pooling pooling, ConstView signal, const float* mean, ConstView output,
                          ConstView output_gradient, float* sums, float* products);

/// signal_gradient = factor unpool(g) + slope signal + offset.
void normalization_gradient(Pooling pooling, ConstView signal, ConstView output, ConstView output_gradient,
                            const float* factor, const float* slope, const float* offset, View signal_gradient);

}  // namespace hrrp::kernels
