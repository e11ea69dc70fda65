#pragma once

#include <vector>

#include "nn/layer.h"

namespace hrrp::nn {

/// Parameters cut into slices of a fixed size, which are updated in parallel, with an optimiser's state for each.
struct ParameterSlice {
  std::span<float> value;
  std::span<float> gradient;
  Buffer<float> first_moment;
  Buffer<float> second_moment;
};

/// Stochastic gradient descent with momentum and weight decay. The gradient's norm is clipped first: without that,
/// the published rate of 0.1 collapses the network on some data.
class Sgd {
 public:
  struct Options {
    float momentum = 0.9F;
    float weight_decay = 1e-4F;
    float max_gradient_norm = 1;
  };

  Sgd(const Parameters& parameters, const Options& options);
  /// Also clears the gradients.
  void step(float rate);

 private:
  Options options_;
  std::vector<ParameterSlice> slices_;
};

/// Kingma and Ba's Adam.
class Adam {
 public:
  struct Options {
    float beta1 = 0.9F;
    float beta2 = 0.999F;
  };

  Adam(const Parameters& parameters, const Options& options);
  /// Also clears the gradients.
  void step(float rate);

 private:
  Options options_;
  std::vector<ParameterSlice> slices_;
  size_t steps_ = 0;
};

/// Both lists, one after the other.
Parameters operator+(Parameters first, const Parameters& second);

}  // namespace hrrp::nn
