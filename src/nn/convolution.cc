#include "nn/convolution.h"

#include "kernels/normalization.h"
#include "kernels/vector.h"

namespace hrrp::nn {

Convolution::Convolution(Extent input, size_t filters, size_t width, float leak, Random& random)
    : filters_(input, filters, width, random),
      bias_(Parameter::uniform(1, filters, filters_.filtering().fan_in(), random)),
      leak_(leak) {}

void Convolution::forward(ConstView input, View output, Pass /*pass*/) {
  filters_.forward(input, output, bias_.value[0], leak_);
}

void Convolution::backward(const Backward& batch) {
  Matrix sums(batch.input.rows(), bias_.value.columns(), 0);
  Matrix unused_squares = sums;
  filters_.backward(batch, [&](size_t row, View gradient) {
    kernels::activation_gradient(batch.output[row], batch.output_gradient[row], leak_, gradient.values());
    kernels::add_moments(gradient, sums[row].data(), unused_squares[row].data());
  });
  for (size_t row = 0; batch.parameter_gradients && row < sums.rows(); ++row) {
    kernels::add_scaled(sums[row], 1, bias_.gradient[0]);
  }
}

void Convolution::freeze(FrozenNetwork& network) const {
  network.append(filters_.filtering(), filters_.weights().value, bias_.value, leak_);
}

}  // namespace hrrp::nn
