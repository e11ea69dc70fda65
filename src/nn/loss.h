#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nn/layer.h"

namespace hrrp::nn {

/// Turns features into class scores, and judges them. It owns whatever it learns for that.
class Loss {
 public:
  virtual ~Loss() = default;

  virtual Parameters parameters() = 0;
  /// The batch mean of the loss. Fills `feature_gradient`, and adds to the parameters' gradients.
  virtual double evaluate(ConstView features, std::span<const size_t> labels, View feature_gradient) = 0;
  /// Maps features to class scores, larger for the likelier class.
  virtual FrozenNetwork frozen_head() const = 0;
};

/// lse(scores) - scores[label]; `gradient` gets its derivative times `weight`.
double cross_entropy(std::span<const float> scores, size_t label, double weight, std::span<float> gradient);

std::vector<std::string> loss_names();
std::unique_ptr<Loss> make_loss(std::string_view name, size_t features, size_t classes, Random& random);

}  // namespace hrrp::nn
