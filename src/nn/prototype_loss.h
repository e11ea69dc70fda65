#pragma once

#include <cstdint>

#include "nn/loss.h"

namespace hrrp::nn {

/// Each class has a learned point p, and d = |f - p|^2 / D. With lambda = 0.1 and a learned radius R:
///
///   GCPL (Yang et al.)   scores -d        adds lambda d_y / 2
///   RPL (Chen et al.)    scores d         adds lambda (d_y - R)^2
///   ARPL (Chen et al.)   scores d - f.p   adds lambda max(0, d_y - R + 1)
class PrototypeLoss final : public Loss {
 public:
  enum class Kind : std::uint8_t { gcpl, rpl, arpl };

  PrototypeLoss(Kind kind, size_t features, size_t classes, Random& random);

  Parameters parameters() override { return {&points_, &radius_}; }
  double evaluate(ConstView features, std::span<const size_t> labels, View feature_gradient) override;
  /// Leaves out the term in |f|^2, which is the same for all classes.
  FrozenNetwork frozen_head() const override;

  /// H = exp(batch mean of the sum of q log q), with q = softmax(d): least where features are equally far from all
  /// points. Fills `feature_gradient` with that of `weight` H, and adds to the points' gradient if they are to learn.
  double certainty(ConstView features, double weight, View feature_gradient, bool moves_points);

 private:
  std::vector<float> distances(std::span<const float> feature) const;
  void add_gradient(std::span<const float> feature, size_t point, double of_distance, double of_product,
                    std::span<float> feature_gradient, bool moves_points = true);

  Kind kind_;
  Parameter points_;
  Parameter radius_{1, 1};
};

}  // namespace hrrp::nn
