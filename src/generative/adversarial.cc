#include "generative/adversarial.h"

#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/vector.h"
#include "nn/convolution.h"
#include "nn/dense.h"
#include "nn/stage.h"
#include "nn/upsample.h"

namespace hrrp::nn {

Mapping Mapping::encoder(Extent profile, bool unit_length, Random& random) {
  Network network = convolution_stages(profile, kRelu, random);
  network.add<Dense>(kCodeSize, kLinear, random);
  return {std::move(network), kCodeSize, unit_length};
}

Mapping Mapping::decoder(Extent profile, bool unit_length, Random& random) {
  Network network({1, kCodeSize});
  network.add<Dense>(Extent{chunk_count(profile.length, 8), 32}, kRelu, random)
      .add<Upsample>()
      .add<Stage>(Stage::Options{.filters = 16, .width = 5, .halves = false}, random)
      .add<Upsample>()
      .add<Stage>(Stage::Options{.filters = 8, .width = 7, .halves = false}, random)
      .add<Upsample>()
      .add<Convolution>(profile.channels, size_t{9}, kLinear, random);
  return {std::move(network), profile.size(), unit_length};
}

ConstView Mapping::forward(ConstView input, Pass pass) {
  const ConstView full = network_.forward(input, pass);
  output_.resize(full.rows(), width_);
  lengths_.resize(full.rows());
  for (size_t row = 0; row < full.rows(); ++row) {
    const std::span<const float> kept = full[row].first(width_);
    lengths_[row] = unit_length_ ? std::sqrt(kernels::dot(kept, kept)) + 1e-12F : 1;
    kernels::scale(kept, 1 / lengths_[row], output_[row]);
  }
  return output_;
}

// For y = x / |x|, dx = (g - y (y.g)) / |x|.
void Mapping::backward(ConstView output_gradient, View input_gradient, bool learns) {
  gradient_.resize(output_.rows(), network_.output_extent().size());
  for (size_t row = 0; row < output_.rows(); ++row) {
    kernels::scale(output_gradient[row], 1 / lengths_[row], gradient_[row]);
    if (unit_length_) kernels::add_scaled(output_[row], -kernels::dot(output_[row], gradient_[row]), gradient_[row]);
    std::ranges::fill(gradient_[row].subspan(width_), 0.0F);
  }
  if (learns) {
    network_.backward(gradient_, input_gradient);
  } else {
    network_.backward_to_input(gradient_, input_gradient);
  }
}

Network critic_network(Extent profile, Random& random) {
  Network network = convolution_stages(profile, kLeaky, random);
  network.add<Dense>(kFeatureSize, kLeaky, random).add<Dense>(size_t{1}, kLinear, random);
  return network;
}

Matrix random_codes(size_t rows, Random& random) {
  Matrix codes(rows, kCodeSize);
  for (float& value : codes.values()) value = static_cast<float>(random.normal());
  return codes;
}

double softplus_loss(ConstView values, double sign, double weight, Matrix& gradient) {
  gradient.resize(values.rows(), values.columns());
  const auto count = static_cast<double>(values.values().size());
  double loss = 0;
  for (size_t i = 0; i < values.values().size(); ++i) {
    const double argument = sign * values.values()[i];
    loss += log_sum_exp(std::array{0.0, argument}) / count;
    gradient.values()[i] = static_cast<float>(weight * sign / (1 + std::exp(-argument)) / count);
  }
  return loss;
}

double difference_loss(ConstView values, ConstView targets, int power, double weight, Matrix& gradient) {
  gradient = Matrix(values);
  const std::span<float> differences = gradient.values();
  kernels::add_scaled(targets.values(), -1, differences);
  const auto count = static_cast<float>(differences.size());
  const float step = static_cast<float>(weight) * static_cast<float>(power) / count;
  const float squares = kernels::dot(differences, differences);
  const float sizes = kernels::sum(differences) - 2 * kernels::tally_up_to(differences, 0).sum;
  for (float& value : differences) value = power == 2 ? step * value : std::copysign(step, value);
  return (power == 2 ? squares : sizes) / count;
}

double criticize(Network& critic, ConstView real, double real_weight, ConstView fake, double fake_weight, Pass pass) {
  Matrix gradient;
  double loss = real_weight * softplus_loss(critic.forward(real, pass), -1, real_weight, gradient);
  critic.backward(gradient);
  loss += fake_weight * softplus_loss(critic.forward(fake, pass), 1, fake_weight, gradient);
  critic.backward(gradient);
  return loss;
}

Matrix gradient_to_pass(Network& critic, ConstView fake, double weight) {
  Matrix gradient;
  Matrix result(fake.rows(), fake.columns());
  softplus_loss(critic.forward(fake), -1, weight, gradient);
  critic.backward_to_input(gradient, result);
  return result;
}

}  // namespace hrrp::nn
