#pragma once

#include "nn/layer.h"

namespace hrrp::nn {

/// Doubles the length by repeating each position.
class Upsample final : public Layer {
 public:
  explicit Upsample(Extent input) : input_(input) {}

  Extent output_extent() const override { return {2 * input_.length, input_.channels}; }
  Parameters parameters() override { return {}; }
  void forward(ConstView input, View output, Pass pass) override;
  void backward(const Backward& batch) override;
  void freeze(FrozenNetwork& network) const override;

 private:
  Extent input_;
};

}  // namespace hrrp::nn
