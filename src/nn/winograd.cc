#include "nn/winograd.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/product.h"

namespace hrrp::nn {
namespace {

using kernels::kWinogradPoints;

size_t outputs_of_tile(size_t taps) { return kWinogradPoints + 1 - taps; }

// The row for a finite point a has its powers, over the product of a - b for the other finite points b. That for
// infinity takes the last tap.
Matrix weight_transform_for(size_t taps) {
  const auto [first, second, third] = kernels::kWinogradPairs;
  const std::array<double, kWinogradPoints - 1> points{0, first, -first, second, -second, third, -third};
  Matrix transform(kWinogradPoints, taps, 0);
  for (size_t row = 0; const double a : points) {
    double product = 1;
    for (const double b : points) product *= a == b ? 1 : a - b;
    for (size_t tap = 0; tap < taps; ++tap) transform[row][tap] = static_cast<float>(std::pow(a, tap) / product);
    ++row;
  }
  transform.values().back() = 1;
  return transform;
}

// One product for each point, whose three matrices follow those of the point before.
void multiply_at_points(kernels::Product product) {
  for (size_t point = 0; point < kWinogradPoints; ++point) {
    kernels::multiply(product);
    product.a += product.rows * product.depth;
    product.b += product.depth * product.columns;
    product.c += product.rows * product.columns;
  }
}

}  // namespace

Winograd::Winograd(size_t length, size_t taps, size_t depth, size_t columns)
    : taps_(taps),
      inputs_{chunk_count(length, outputs_of_tile(taps)), outputs_of_tile(taps), depth},
      outputs_{inputs_.tiles, inputs_.outputs, columns},
      weight_transform_(weight_transform_for(taps)),
      transformed_(kWinogradPoints, depth * columns, 0) {}

double Winograd::cost(size_t length, size_t taps) {
  if (taps < 2 || taps >= kWinogradPoints) return HUGE_VAL;
  return share(kWinogradPoints * chunk_count(length, outputs_of_tile(taps)), length);
}

void Winograd::set_weights(ConstView weights) {
  kernels::multiply(weight_transform_, {weights.data(), taps_, transformed_.columns()}, transformed_);
}

size_t Winograd::scratch_size() const {
  return inputs_.tiles *
         (kWinogradPoints * inputs_.channels + (kWinogradPoints + outputs_.outputs) * outputs_.channels);
}

Winograd::Work Winograd::work_in(float* scratch) const {
  const View inputs(scratch, kWinogradPoints, inputs_.tiles * inputs_.channels);
  const View outputs(scratch + inputs.values().size(), kWinogradPoints, outputs_.tiles * outputs_.channels);
  return {inputs, outputs, {outputs.data() + outputs.values().size(), outputs_.outputs * outputs.columns()}};
}

void Winograd::apply(const float* signal, const float* bias, float leak, std::span<float> output,
                     float* scratch) const {
  const auto [inputs, outputs, whole_tiles] = work_in(scratch);
  kernels::transform_inputs(inputs_, signal, inputs.data());
  multiply_at_points({.rows = inputs_.tiles,
                      .columns = outputs_.channels,
                      .depth = inputs_.channels,
                      .a = inputs.data(),
                      .a_row_stride = inputs_.channels,
                      .b = transformed_.data(),
                      .b_stride = outputs_.channels,
                      .c = outputs.data(),
                      .c_stride = outputs_.channels});
  const bool fits = output.size() == whole_tiles.size();
  kernels::transform_outputs(outputs_, outputs.data(), bias, leak, fits ? output.data() : whole_tiles.data());
  if (!fits) std::ranges::copy(whole_tiles.first(output.size()), output.begin());
}

void Winograd::add_gradient(const float* signal, std::span<const float> output_gradient, View sum,
                            float* scratch) const {
  const auto [inputs, outputs, whole_tiles] = work_in(scratch);
  const bool fits = output_gradient.size() == whole_tiles.size();
  if (!fits)
    std::fill(std::copy_n(output_gradient.begin(), output_gradient.size(), whole_tiles.begin()), whole_tiles.end(),
              0.0F);
  kernels::transform_inputs(inputs_, signal, inputs.data());
  kernels::transform_gradients(outputs_, fits ? output_gradient.data() : whole_tiles.data(), outputs.data());
  multiply_at_points({.rows = inputs_.channels,
                      .columns = outputs_.channels,
                      .depth = inputs_.tiles,
                      .a = inputs.data(),
                      .a_row_stride = 1,
                      .a_depth_stride = inputs_.channels,
                      .b = outputs.data(),
                      .b_stride = outputs_.channels,
                      .c = sum.data(),
                      .c_stride = outputs_.channels,
                      .accumulate = true});
}

Matrix Winograd::gradient_of_taps(ConstView sum) const {
  Matrix gradient(taps_ * inputs_.channels, outputs_.channels, 0);
  kernels::add_transposed_product(weight_transform_, sum, {gradient.data(), taps_, sum.columns()});
  return gradient;
}

}  // namespace hrrp::nn
