#include "nn/network.h"

#include "nn/dense.h"
#include "nn/stage.h"

namespace hrrp::nn {

Parameters Network::parameters() {
  Parameters all;
  for (const auto& layer : layers_) {
    for (Parameter* parameter : layer->parameters()) all.push_back(parameter);
  }
  return all;
}

ConstView Network::forward(ConstView input, Pass pass) {
  input_ = input;
  outputs_.resize(layers_.size());
  for (size_t i = 0; i < layers_.size(); ++i) {
    outputs_[i].resize(input.rows(), layers_[i]->output_extent().size());
    layers_[i]->forward(input, outputs_[i], pass);
    input = outputs_[i];
  }
  return input;
}

void Network::propagate(ConstView output_gradient, View input_gradient, bool parameter_gradients) {
  for (size_t i = layers_.size(); i-- > 0;) {
    const ConstView input = i == 0 ? input_ : ConstView(outputs_[i - 1]);
    Matrix& buffer = i % 2 == 0 ? even_gradient_ : odd_gradient_;
    buffer.resize(input.rows(), input.columns());
    const View gradient = i == 0 ? input_gradient : View(buffer);
    layers_[i]->backward({input, outputs_[i], output_gradient, gradient, parameter_gradients});
    output_gradient = gradient;
  }
}

FrozenNetwork Network::frozen() const {
  FrozenNetwork network;
  for (const auto& layer : layers_) layer->freeze(network);
  return network;
}

Network convolution_stages(Extent input, float leak, Random& random) {
  Network network(input);
  network.add<Stage>(Stage::Options{.filters = 8, .width = 9, .leak = leak}, random)
      .add<Stage>(Stage::Options{.filters = 16, .width = 7, .leak = leak}, random)
      .add<Stage>(Stage::Options{.filters = 32, .width = 5, .leak = leak}, random);
  return network;
}

Network feature_network(Extent input, Random& random) {
  Network network = convolution_stages(input, kRelu, random);
  network.add<Dense>(kFeatureSize, kRelu, random);
  return network;
}

}  // namespace hrrp::nn
