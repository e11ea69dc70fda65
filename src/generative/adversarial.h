#pragma once

#include "nn/network.h"
#include "nn/optimizer.h"

// The parts that autoencoders and adversarial methods share.

namespace hrrp::nn {

inline constexpr size_t kCodeSize = 32;
inline constexpr float kLeaky = 0.2F;
/// As for DCGAN.
inline constexpr Adam::Options kAdversarialAdam{.beta1 = 0.5F};

/// A network whose output rows are cut to a width and, if asked, brought to unit length.
class Mapping {
 public:
  /// The published network's three stages, then a dense layer to the code.
  static Mapping encoder(Extent profile, bool unit_length, Random& random);
  /// Its mirror: a dense layer, then three stages that each double the length and convolve.
  static Mapping decoder(Extent profile, bool unit_length, Random& random);

  Network& network() { return network_; }
  /// The result lives until the next forward pass.
  ConstView forward(ConstView input, Pass pass = Pass::training);
  void backward(ConstView output_gradient, View input_gradient = {}, bool learns = true);

 private:
  Mapping(Network network, size_t width, bool unit_length)
      : network_(std::move(network)), width_(width), unit_length_(unit_length) {}

  Network network_;
  size_t width_;
  bool unit_length_;
  Matrix output_;
  std::vector<float> lengths_;
  Matrix gradient_;
};

/// Shaped like the published network, with leaky ReLU and one output.
Network critic_network(Extent profile, Random& random);

/// Standard normal codes.
Matrix random_codes(size_t rows, Random& random);

/// These return a mean over all values, and give the gradient of `weight` times that.
/// log(1 + exp(sign x)).
double softplus_loss(ConstView values, double sign, double weight, Matrix& gradient);
/// |x - target|^power, for a power of 1 or 2.
double difference_loss(ConstView values, ConstView targets, int power, double weight, Matrix& gradient);

/// Adds the gradients of sp(-C(real)) x `real_weight` + sp(C(fake)) x `fake_weight`, and returns that loss.
double criticize(Network& critic, ConstView real, double real_weight, ConstView fake, double fake_weight,
                 Pass pass = Pass::training);
/// The gradient by the fakes of sp(-C(fake)) x `weight`: the way to look real.
Matrix gradient_to_pass(Network& critic, ConstView fake, double weight);

}  // namespace hrrp::nn
