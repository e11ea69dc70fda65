#include "nn/average.h"

#include "kernels/product.h"

namespace hrrp::nn {

void Average::forward(ConstView input, View output, Pass /*pass*/) {
  const Matrix weights(1, input_.length, weight());
  for (size_t row = 0; row < input.rows(); ++row) {
    kernels::multiply(weights, ConstView(input[row].data(), input_.length, input_.channels),
                      output.slice(row, row + 1));
  }
}

void Average::backward(const Backward& batch) {
  const Matrix weights(input_.length, 1, weight());
  for (size_t row = 0; row < batch.input_gradient.rows(); ++row) {
    kernels::multiply(weights, batch.output_gradient.slice(row, row + 1),
                      View(batch.input_gradient[row].data(), input_.length, input_.channels));
  }
}

void Average::freeze(FrozenNetwork& network) const { network.append_average(input_); }

}  // namespace hrrp::nn
