#include "nn/correlator.h"

#include <algorithm>

#include "core/parallel.h"
#include "kernels/product.h"
#include "kernels/vector.h"

namespace hrrp::nn {
namespace {

constexpr size_t kWidestVector = 16;
// Winograd's transforms cost about as much as a product of this depth.
constexpr double kTransformDepth = 12;

}  // namespace

Correlator::Correlator(const Filtering& filtering) : filtering_(filtering) {
  const auto [length, filters] = filtering.output;
  const size_t for_outputs = std::clamp<size_t>(kWidestVector / filters, 1, length);
  // Winograd's transforms need whole vectors of inputs too.
  group_ = std::max(for_outputs, kWidestVector / (filtering.stride * filtering.input.channels));
  const size_t taps = chunk_count(window(group_), step());
  const double depth = Winograd::cost(chunk_count(length, group_), taps) * static_cast<double>(step());
  if (depth + kTransformDepth < static_cast<double>(window(for_outputs))) {
    winograd_.emplace(chunk_count(length, group_), taps, step(), group_ * filters);
  } else {
    group_ = for_outputs;
  }
  grouped_ = Matrix(winograd_ ? taps * step() : window(group_), group_ * filters, 0);
  bias_ = Matrix(group_, filters, 0);
}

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
  if (winograd_) winograd_->set_weights(grouped_);
}

Matrix Correlator::zero_gradient() const {
  return winograd_ ? winograd_->zero_gradient() : Matrix(grouped_.rows(), grouped_.columns(), 0);
}

void Correlator::fold_gradient(ConstView sum, View weight_gradient) const {
  const Matrix of_copies = winograd_ ? winograd_->gradient_of_taps(sum) : Matrix(sum);
  const size_t filters = weight_gradient.columns();
  for (size_t copy = 0; copy < group_; ++copy) {
    const size_t shift = copy * filtering_.stride * filtering_.input.channels;
    for (size_t row = 0; row < weight_gradient.rows(); ++row) {
      kernels::add_scaled(of_copies[shift + row].subspan(copy * filters, filters), 1, weight_gradient[row]);
    }
  }
}

size_t Correlator::padded_size() const {
  return std::max(winograd_ ? winograd_->signal_size() : window(filtering_.output.length),
                  filtering_.input.size() + filtering_.padding * filtering_.input.channels);
}

size_t Correlator::scratch_size() const { return padded_size() + (winograd_ ? winograd_->scratch_size() : 0); }

void Correlator::pad(std::span<const float> input, std::span<float> padded) const {
  float* start = std::fill_n(padded.data(), filtering_.padding * filtering_.input.channels, 0.0F);
  std::fill(std::copy_n(input.data(), input.size(), start), padded.data() + padded_size(), 0.0F);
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
  if (winograd_) return winograd_->apply(scratch.data(), bias_.data(), leak, output, &scratch[padded_size()]);

  const size_t filters = filtering_.output.channels;
  for_each_part([&](size_t first, size_t groups, size_t positions) {
    kernels::multiply({.rows = groups,
                       .columns = positions * filters,
                       .depth = window(positions),
                       .a = &scratch[first / group_ * step()],
                       .a_row_stride = step(),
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
  if (winograd_) return winograd_->add_gradient(scratch.data(), output_gradient, sum, &scratch[padded_size()]);

  const size_t filters = filtering_.output.channels;
  for_each_part([&](size_t first, size_t groups, size_t positions) {
    kernels::multiply({.rows = window(positions),
                       .columns = positions * filters,
                       .depth = groups,
                       .a = &scratch[first / group_ * step()],
                       .a_row_stride = 1,
                       .a_depth_stride = step(),
                       .b = &output_gradient[first * filters],
                       .b_stride = sum.columns(),
                       .c = sum.data(),
                       .c_stride = sum.columns(),
                       .accumulate = true});
  });
}

}  // namespace hrrp::nn
