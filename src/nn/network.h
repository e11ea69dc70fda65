#pragma once

#include <memory>
#include <vector>

#include "nn/layer.h"

namespace hrrp::nn {

/// Layers in sequence, with the activations of the latest forward pass.
class Network {
 public:
  explicit Network(Extent input) : input_extent_(input) {}

  /// Appends a layer, whose first constructor argument, its input's extent, is supplied here.
  template <class Kind, class... Args>
  Network& add(Args&&... args) {
    layers_.push_back(std::make_unique<Kind>(output_extent(), std::forward<Args>(args)...));
    return *this;
  }

  Extent output_extent() const { return layers_.empty() ? input_extent_ : layers_.back()->output_extent(); }
  Parameters parameters();

  /// `input` must live until the backward pass. The result lives until the next forward pass.
  ConstView forward(ConstView input, Pass pass = Pass::training);
  /// Adds to the parameters' gradients, and fills `input_gradient` unless it is empty.
  void backward(ConstView output_gradient, View input_gradient = {}) {
    propagate(output_gradient, input_gradient, true);
  }
  /// Leaves the parameters' gradients alone.
  void backward_to_input(ConstView output_gradient, View input_gradient) {
    propagate(output_gradient, input_gradient, false);
  }

  FrozenNetwork frozen() const;

 private:
  void propagate(ConstView output_gradient, View input_gradient, bool parameter_gradients);

  Extent input_extent_;
  std::vector<std::unique_ptr<Layer>> layers_;
  ConstView input_;
  std::vector<Matrix> outputs_;
  Matrix even_gradient_;
  Matrix odd_gradient_;
};

inline constexpr size_t kFeatureSize = 128;

/// The published network's three stages: 8, 16 and 32 filters of width 9, 7 and 5.
Network convolution_stages(Extent input, float leak, Random& random);

/// The published network up to its feature: the three stages, then a dense layer with ReLU.
Network feature_network(Extent input, Random& random);

}  // namespace hrrp::nn
