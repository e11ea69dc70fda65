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

// A task packs a band of the weights' columns, so that they stay in the cache for many rows.
void Dense::forward(ConstView input, View output, Pass /*pass*/) {
  constexpr size_t kRows = 64;
  constexpr size_t kColumns = 32;
  const size_t bands = chunk_count(output.columns(), kColumns);
  parallel_for(bands * chunk_count(input.rows(), kRows), [&](size_t task) {
    const size_t first_row = task / bands * kRows;
    const size_t first = task % bands * kColumns;
    thread_local Matrix packed;
    packed.resize(input.columns(), std::min(kColumns, output.columns() - first));
    for (size_t i = 0; i < packed.rows(); ++i)
      std::copy_n(&weights_.value[i][first], packed.columns(), packed[i].data());
    kernels::multiply({.rows = std::min(kRows, input.rows() - first_row),
                       .columns = packed.columns(),
                       .depth = input.columns(),
                       .a = input[first_row].data(),
                       .a_row_stride = input.columns(),
                       .b = packed.data(),
                       .b_stride = packed.columns(),
                       .c = &output[first_row][first],
                       .c_stride = output.columns(),
                       .bias = &bias_.value[0][first],
                       .leak = leak_});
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
