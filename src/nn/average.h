#pragma once

#include "nn/layer.h"

namespace hrrp::nn {

/// The mean of each channel over all positions, so that what follows cannot tell where anything was.
class Average final : public Layer {
 public:
  explicit Average(Extent input) : input_(input) {}

  Extent output_extent() const override { return {1, input_.channels}; }
  Parameters parameters() override { return {}; }
  void forward(ConstView input, View output, Pass pass) override;
  void backward(const Backward& batch) override;
  void freeze(FrozenNetwork& network) const override;

 private:
  float weight() const { return 1 / static_cast<float>(input_.length); }

  Extent input_;
};

}  // namespace hrrp::nn
