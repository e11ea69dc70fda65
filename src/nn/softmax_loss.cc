#include "nn/softmax_loss.h"

#include "core/statistics.h"
#include "nn/dense.h"

namespace hrrp::nn {

SoftmaxLoss::SoftmaxLoss(size_t features, size_t classes, Random& random) : head_({1, features}) {
  head_.add<Dense>(classes, kLinear, random);
}

double SoftmaxLoss::evaluate(ConstView features, std::span<const size_t> labels, View feature_gradient) {
  const ConstView logits = head_.forward(features);
  logit_gradient_.resize(logits.rows(), logits.columns());
  const double weight = share(1, logits.rows());
  double loss = 0;
  for (size_t row = 0; row < logits.rows(); ++row) {
    loss += weight * cross_entropy(logits[row], labels[row], weight, logit_gradient_[row]);
  }
  head_.backward(logit_gradient_, feature_gradient);
  return loss;
}

}  // namespace hrrp::nn
