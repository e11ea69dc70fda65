#pragma once

#include "nn/layer.h"

namespace hrrp::nn {

/// output = activate(input W + bias).
class Dense final : public Layer {
 public:
  Dense(Extent input, Extent output, float leak, Random& random);
  Dense(Extent input, size_t outputs, float leak, Random& random) : Dense(input, {1, outputs}, leak, random) {}

  Extent output_extent() const override { return output_; }
  Parameters parameters() override { return {&weights_, &bias_}; }
  void forward(ConstView input, View output, Pass pass) override;
  void backward(const Backward& batch) override;
  void freeze(FrozenNetwork& network) const override;

 private:
  Extent output_;
  float leak_;
  Parameter weights_;
  Parameter bias_;
  Matrix linear_gradient_;
};

}  // namespace hrrp::nn
