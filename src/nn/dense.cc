#include "nn/dense.h"

#include "core/parallel.h"
#include "kernels/product.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"

namespace hrrp::nn {

Dense::Dense(Extent input, Extent output, float leak, Random& random)
    : output_(output),
      leak_(leak),
      weights_(Parameter::uniform(input.size(), output.size(), input.size(), random)),
      bias_(Parameter::uniform(1, output.size(), input.size(), random)) {}

void Dense::forward(ConstView input, View output, Pass /*pass*/) {
  parallel_chunks(input.rows(), kChunkRows, [&](size_t begin, size_t end) {
    kernels::multiply(input.slice(begin, end), weights_.value, output.slice(begin, end), bias_.value.data(), leak_);
  });
}

void Dense::backward(const Backward& batch) {
  const size_t rows = batch.input.rows();
  const size_t inputs = weights_.value.rows();
  const size_t outputs = weights_.value.columns();
  linear_gradient_.resize(rows, outputs);
  kernels::activation_gradient(batch.output.values(), batch.output_gradient.values(), leak_, linear_gradient_.values());
  for (size_t row = 0; batch.parameter_gradients && row < rows; ++row) {
    kernels::add_scaled(linear_gradient_[row], 1, bias_.gradient[0]);
  }
  // A task owns a band of the weights' rows, so no sum is shared between tasks.
  constexpr size_t kBand = 64;
  parallel_chunks(inputs, kBand, [&](size_t begin, size_t end) {
    const size_t band = end - begin;
    thread_local Matrix packed;
    if (batch.parameter_gradients) {
      // The input's rows often lie a multiple of 4 KB apart, where they would evict each other from the cache.
      packed.resize(rows, band);
      for (size_t row = 0; row < rows; ++row) std::copy_n(&batch.input[row][begin], band, packed[row].begin());
      kernels::add_transposed_product(packed, linear_gradient_, weights_.gradient.slice(begin, end));
    }
    if (batch.input_gradient.empty()) return;
    packed.resize(outputs, band);
    transpose(weights_.value.slice(begin, end), packed.data(), band);
    kernels::multiply({.rows = rows,
                       .columns = band,
                       .depth = outputs,
                       .a = linear_gradient_.data(),
                       .a_row_stride = outputs,
                       .b = packed.data(),
                       .b_stride = band,
                       .c = batch.input_gradient.data() + begin,
                       .c_stride = inputs});
  });
}

void Dense::freeze(FrozenNetwork& network) const {
  network.append({.input = {1, weights_.value.rows()}, .output = {1, output_.size()}}, weights_.value, bias_.value,
                 leak_);
}

}  // namespace hrrp::nn
