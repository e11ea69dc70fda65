#include "nn/ring_loss.h"

#include <cmath>
#include <utility>

#include "core/statistics.h"
#include "kernels/vector.h"
#include "nn/optimizer.h"

namespace hrrp::nn {

Parameters RingLoss::parameters() { return softmax_.parameters() + Parameters{&radius_}; }

double RingLoss::evaluate(ConstView features, std::span<const size_t> labels, View feature_gradient) {
  double loss = softmax_.evaluate(features, labels, feature_gradient);
  std::vector<double> lengths(features.rows());
  for (size_t row = 0; row < features.rows(); ++row)
    lengths[row] = std::sqrt(kernels::dot(features[row], features[row]));
  float& radius = radius_.value[0][0];
  if (!std::exchange(started_, true)) radius = static_cast<float>(mean(lengths));
  const double weight = share(1, features.rows()) / square(std::max(mean(lengths), 0.5));
  for (size_t row = 0; row < features.rows(); ++row) {
    const double excess = lengths[row] - radius;
    loss += weight * square(excess);
    radius_.gradient[0][0] -= static_cast<float>(2 * weight * excess);
    if (lengths[row] > 0) {
      kernels::add_scaled(features[row], static_cast<float>(2 * weight * excess / lengths[row]), feature_gradient[row]);
    }
  }
  return loss;
}

}  // namespace hrrp::nn
