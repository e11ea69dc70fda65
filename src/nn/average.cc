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

void Average::freeze(FrozenNetwork& network) const {
  Matrix weights(input_.size(), input_.channels, 0);
  for (size_t i = 0; i < input_.size(); ++i) weights[i][i % input_.channels] = weight();
  network.append({.input = {1, input_.size()}, .output = output_extent()}, std::move(weights),
                 Matrix(1, input_.channels, 0), kLinear);
}

}  // namespace hrrp::nn
