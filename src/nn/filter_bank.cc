#include "nn/filter_bank.h"

#include "core/parallel.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"

namespace hrrp::nn {
namespace {

Filtering same_length(Extent input, size_t filters, size_t width) {
  return {.input = input, .output = {input.length, filters}, .width = width, .padding = width / 2};
}

Matrix mirrored(ConstView weights, const Filtering& filtering) {
  const size_t channels = filtering.input.channels;
  const size_t filters = filtering.output.channels;
  Matrix result(filtering.width * filters, channels);
  for (size_t tap = 0; tap < filtering.width; ++tap) {
    transpose(weights.slice(tap * channels, (tap + 1) * channels), result[(filtering.width - 1 - tap) * filters].data(),
              channels);
  }
  return result;
}

}  // namespace

FilterBank::FilterBank(Extent input, size_t filters, size_t width, Random& random)
    : weights_(Parameter::uniform(width * input.channels, filters, width * input.channels, random)),
      forward_(same_length(input, filters, width)),
      reverse_(same_length({input.length, filters}, input.channels, width)) {}

void FilterBank::forward(ConstView input, View output, std::span<const float> bias, float leak,
                         const std::function<void(size_t)>& after) {
  forward_.set_weights(weights_.value, bias);
  parallel_chunks(input.rows(), kChunkRows, [&](size_t begin, size_t end) {
    thread_local Buffer<float> padded;
    padded.resize(forward_.scratch_size());
    for (size_t row = begin; row < end; ++row) {
      forward_.apply(input[row], output[row], leak, padded);
      if (after) after(row);
    }
  });
}

void FilterBank::backward(const Backward& batch, const std::function<void(size_t, View)>& gradient_of) {
  if (!batch.input_gradient.empty()) reverse_.set_weights(mirrored(weights_.value, filtering()));
  chunk_gradients_.resize(chunk_count(batch.input.rows(), kChunkRows), forward_.zero_gradient());
  parallel_chunks(batch.input.rows(), kChunkRows, [&](size_t begin, size_t end) {
    thread_local Buffer<float> padded;
    thread_local Matrix gradient;
    padded.resize(std::max(forward_.scratch_size(), reverse_.scratch_size()));
    gradient.resize(filtering().output.length, filtering().output.channels);
    Matrix& sum = chunk_gradients_[begin / kChunkRows];
    std::ranges::fill(sum.values(), 0.0F);
    for (size_t row = begin; row < end; ++row) {
      gradient_of(row, gradient);
      if (batch.parameter_gradients) forward_.add_gradient(batch.input[row], gradient.values(), sum, padded);
      if (!batch.input_gradient.empty()) reverse_.apply(gradient.values(), batch.input_gradient[row], kLinear, padded);
    }
  });
  Matrix& total = chunk_gradients_.front();
  for (const Matrix& sum : std::span(chunk_gradients_).subspan(1)) kernels::add_scaled(sum.values(), 1, total.values());
  forward_.fold_gradient(total, weights_.gradient);
}

}  // namespace hrrp::nn
