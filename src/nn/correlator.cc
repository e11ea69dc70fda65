#include "nn/correlator.h"

#include <algorithm>

#include "kernels/product.h"
#include "kernels/vector.h"

namespace hrrp::nn {
namespace {

constexpr size_t kWidestVector = 16;

}  // namespace

Correlator::Correlator(const Filtering& filtering)
    : filtering_(filtering),
      group_(std::clamp<size_t>(kWidestVector / filtering.output.channels, 1, filtering.output.length)),
      grouped_(window(group_), group_ * filtering.output.channels, 0),
      bias_(group_, filtering.output.channels, 0) {}

// The number of input values that `positions` neighbouring outputs read.
size_t Correlator::window(size_t positions) const {
  return (filtering_.width + (positions - 1) * filtering_.stride) * filtering_.input.channels;
}

void Correlator::set_weights(ConstView weights, std::span<const float> bias) {
  for (size_t copy = 0; copy < group_; ++copy) {
    const size_t shift = copy * filtering_.stride * filtering_.input.channels;
    for (size_t row = 0; row < weights.rows(); ++row) {
      std::ranges::copy(weights[row], &grouped_[shift + row][copy * weights.columns()]);
    }
    std::ranges::copy(bias, bias_[copy].begin());
  }
}

void Correlator::fold_gradient(ConstView sum, View weight_gradient) const {
  const size_t filters = weight_gradient.columns();
  for (size_t copy = 0; copy < group_; ++copy) {
    const size_t shift = copy * filtering_.stride * filtering_.input.channels;
    for (size_t row = 0; row < weight_gradient.rows(); ++row) {
      kernels::add_scaled(sum[shift + row].subspan(copy * filters, filters), 1, weight_gradient[row]);
    }
  }
}

size_t Correlator::scratch_size() const {
  return std::max(window(filtering_.output.length),
                  filtering_.input.size() + filtering_.padding * filtering_.input.channels);
}

void Correlator::pad(std::span<const float> input, std::span<float> padded) const {
  float* start = std::fill_n(padded.data(), filtering_.padding * filtering_.input.channels, 0.0F);
  std::fill(std::copy_n(input.data(), input.size(), start), padded.data() + scratch_size(), 0.0F);
}

// Calls `body(first position, groups, positions in a group)` for the whole groups, then for what is left.
template <class Body>
void Correlator::for_each_part(const Body& body) const {
  const size_t groups = filtering_.output.length / group_;
  const size_t left = filtering_.output.length % group_;
  body(0, groups, group_);
  if (left > 0) body(groups * group_, 1, left);
}

void Correlator::apply(std::span<const float> input, std::span<float> output, float leak,
                       std::span<float> scratch) const {
  pad(input, scratch);
  const size_t step = filtering_.stride * filtering_.input.channels;
  const size_t filters = filtering_.output.channels;
  for_each_part([&](size_t first, size_t groups, size_t positions) {
    kernels::multiply({.rows = groups,
                       .columns = positions * filters,
                       .depth = window(positions),
                       .a = &scratch[first * step],
                       .a_row_stride = group_ * step,
                       .b = grouped_.data(),
                       .b_stride = grouped_.columns(),
                       .c = &output[first * filters],
                       .c_stride = grouped_.columns(),
                       .bias = bias_.data(),
                       .leak = leak});
  });
}

void Correlator::add_gradient(std::span<const float> input, std::span<const float> output_gradient, View sum,
                              std::span<float> scratch) const {
  pad(input, scratch);
  const size_t step = filtering_.stride * filtering_.input.channels;
  const size_t filters = filtering_.output.channels;
  for_each_part([&](size_t first, size_t groups, size_t positions) {
    kernels::multiply({.rows = window(positions),
                       .columns = positions * filters,
                       .depth = groups,
                       .a = &scratch[first * step],
                       .a_row_stride = 1,
                       .a_depth_stride = group_ * step,
                       .b = &output_gradient[first * filters],
                       .b_stride = sum.columns(),
                       .c = sum.data(),
                       .c_stride = sum.columns(),
                       .accumulate = true});
  });
}

}  // namespace hrrp::nn
