// Element-wise kernels and sums. The first span gives the length.
#pragma once

#include <cstddef>
#include <span>

#include "core/matrix.h"

namespace hrrp::kernels {

using Floats = std::span<float>;
using ConstFloats = std::span<const float>;

float sum(ConstFloats x);
float dot(ConstFloats x, ConstFloats y);
float squared_distance(ConstFloats x, ConstFloats y);
/// The largest value, or NaN if any value is not finite.
float finite_maximum(ConstFloats x);

/// Whether any finite value is below zero.
bool has_negative(ConstFloats x);

struct Tally {
  float count;
  float sum;
};
/// The number and the sum of the values that are at most `limit`.
Tally tally_up_to(ConstFloats x, float limit);

/// y = factor x + offset; x may be y.
void scale(ConstFloats x, float factor, Floats y, float offset = 0);
/// y += factor x.
void add_scaled(ConstFloats x, float factor, Floats y);
/// Divides by the l2 norm, unless that is zero.
void normalize(Floats x);
inline void normalize_rows(View rows) {
  for (size_t row = 0; row < rows.rows(); ++row) normalize(rows[row]);
}

/// x = max(x^2 - floor^2, 0)^(2^log2_exponent / 2): the floor is removed in power, then amplitudes are raised to
/// 2^log2_exponent. Square roots and squares are exact, so every target gives the same result.
void compress(Floats x, float floor, int log2_exponent);

/// The gradient before a leaky ReLU, from its output and the gradient after it.
void activation_gradient(ConstFloats output, ConstFloats after, float leak, Floats before);

struct SgdStep {
  float rate;
  float momentum;
  float weight_decay;
  float gradient_scale;
};
/// v = momentum v + scale g + decay w;  w -= rate v;  g = 0.
void sgd_update(const SgdStep& step, Floats weights, Floats gradient, Floats velocity);

struct AdamStep {
  float rate;  ///< Already divided by 1 - beta1^t.
  float beta1;
  float beta2;
  float second_correction;  ///< 1 / (1 - beta2^t).
  float epsilon;
};
/// m and v are the running means of g and g^2;  w -= rate m / (sqrt(correction v) + epsilon);  g = 0.
void adam_update(const AdamStep& step, Floats weights, Floats gradient, Floats first, Floats second);

}  // namespace hrrp::kernels
