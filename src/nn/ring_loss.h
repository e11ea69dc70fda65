#pragma once

#include "nn/softmax_loss.h"

namespace hrrp::nn {

/// SoftMax plus ((|f| - R) / c)^2, which draws all features to one length.
/// R is learned, and starts at the first batch's mean |f|. c = max(batch mean of |f|, 0.5) counts as a constant.
class RingLoss final : public Loss {
 public:
  RingLoss(size_t features, size_t classes, Random& random) : softmax_(features, classes, random) {}

  Parameters parameters() override;
  double evaluate(ConstView features, std::span<const size_t> labels, View feature_gradient) override;
  FrozenNetwork frozen_head() const override { return softmax_.frozen_head(); }

 private:
  SoftmaxLoss softmax_;
  Parameter radius_{1, 1};
  bool started_ = false;
};

}  // namespace hrrp::nn
