#pragma once

#include "nn/filter_bank.h"

namespace hrrp::nn {

/// output = activate(convolve(input) + bias), at the input's length.
class Convolution final : public Layer {
 public:
  Convolution(Extent input, size_t filters, size_t width, float leak, Random& random);

  Extent output_extent() const override { return filters_.filtering().output; }
  Parameters parameters() override { return {&filters_.weights(), &bias_}; }
  void forward(ConstView input, View output, Pass pass) override;
  void backward(const Backward& batch) override;
  void freeze(FrozenNetwork& network) const override;

 private:
  FilterBank filters_;
  Parameter bias_;
  float leak_;
};

}  // namespace hrrp::nn
