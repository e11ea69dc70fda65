#pragma once

#include "nn/loss.h"
#include "nn/network.h"

namespace hrrp::nn {

/// Cross-entropy of the logits z = f W + b.
class SoftmaxLoss final : public Loss {
 public:
  SoftmaxLoss(size_t features, size_t classes, Random& random);

  Parameters parameters() override { return head_.parameters(); }
  double evaluate(ConstView features, std::span<const size_t> labels, View feature_gradient) override;
  FrozenNetwork frozen_head() const override { return head_.frozen(); }

 private:
  Network head_;
  Matrix logit_gradient_;
};

}  // namespace hrrp::nn
