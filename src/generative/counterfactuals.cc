#include "generative/counterfactuals.h"

#include "core/statistics.h"
#include "kernels/product.h"
#include "kernels/vector.h"
#include "nn/dense.h"
#include "nn/loss.h"

namespace hrrp::nn {
namespace {

constexpr size_t kRows = 64;
constexpr float kRate = 1e-4F;
constexpr double kCriticWeight = 0.01;

Network classifier_network(const ClassifierTraining& training, Random& random) {
  Network network = feature_network(training.input, random);
  network.add<Dense>(training.classes, kLinear, random);
  return network;
}

Parameters matrices_among(Parameters parameters) {
  std::erase_if(parameters, [](const Parameter* parameter) { return parameter->value.rows() == 1; });
  return parameters;
}

}  // namespace

Counterfactuals::Counterfactuals(const ClassifierTraining& training, Random random)
    : training_(training),
      random_(random),
      encoder_(Mapping::encoder(training.input, true, random_)),
      decoder_(Mapping::decoder(training.input, true, random_)),
      critic_(critic_network(training.input, random_)),
      classifier_(classifier_network(training, random_)),
      critic_weights_(matrices_among(critic_.parameters())),
      autoencoder_optimizer_(encoder_.network().parameters() + decoder_.network().parameters(), {}),
      critic_optimizer_(critic_weights_, {}),
      classifier_optimizer_(classifier_.parameters(), {}) {
  for (const Parameter* weights : critic_weights_) singular_vectors_.emplace_back(1, weights->value.rows(), 1);
}

// One step of power iteration estimates each matrix's largest singular value, which is then brought to 1.
void Counterfactuals::bound_critic() {
  for (size_t i = 0; i < critic_weights_.size(); ++i) {
    Matrix& weights = critic_weights_[i]->value;
    const std::span<float> left = singular_vectors_[i][0];
    Matrix right(1, weights.columns());
    kernels::multiply(singular_vectors_[i], weights, right);
    kernels::normalize(right[0]);
    for (size_t row = 0; row < weights.rows(); ++row) left[row] = kernels::dot(weights[row], right[0]);
    kernels::scale(weights.values(), 1 / std::sqrt(kernels::dot(left, left) + 1e-20F), weights.values());
  }
}

// The critic runs with its norms fixed at the identity, since a batch's statistics would undo the bound.
void Counterfactuals::learn_profiles() {
  const ConstView real = batch_.inputs;
  Matrix codes = random_codes(real.rows(), random_);
  kernels::normalize_rows(codes);
  criticize(critic_, real, kCriticWeight, decoder_.forward(codes), 1, Pass::evaluation);
  critic_optimizer_.step(kRate);
  bound_critic();

  const ConstView rebuilt = decoder_.forward(encoder_.forward(real));
  Matrix gradient(real.rows(), real.columns());
  critic_.forward(rebuilt, Pass::evaluation);
  critic_.backward_to_input(Matrix(real.rows(), 1, static_cast<float>(-kCriticWeight * share(1, real.rows()))),
                            gradient);
  decoder_.backward(gradient);
  require_finite(difference_loss(rebuilt, real, 1, 1, gradient));
  decoder_.backward(gradient, codes);
  encoder_.backward(codes);
  autoencoder_optimizer_.step(kRate);
}

// Each logit alone says whether the profile is of its class.
void Counterfactuals::learn_classes() {
  Matrix logits(classifier_.forward(batch_.inputs));
  const auto flip_true_class = [&](Matrix& values) {
    for (size_t row = 0; row < values.rows(); ++row) values[row][batch_.labels[row]] *= -1;
  };
  Matrix gradient;
  flip_true_class(logits);
  require_finite(softplus_loss(logits, 1, 1, gradient));
  flip_true_class(gradient);
  classifier_.backward(gradient);
  classifier_optimizer_.step(kRate);
}

// Of the cross-entropy with a last logit of 0. Without labels, every row is of that last class.
Matrix Counterfactuals::logit_gradient(ConstView profiles, std::span<const size_t> labels, double weight, Pass pass) {
  const ConstView logits = classifier_.forward(profiles, pass);
  Matrix gradient(logits.rows(), logits.columns());
  std::vector<float> extended(logits.columns() + 1);
  std::vector<float> slopes(extended.size());
  for (size_t row = 0; row < logits.rows(); ++row) {
    std::ranges::copy(logits[row], extended.begin());
    cross_entropy(extended, labels.empty() ? logits.columns() : labels[row], weight, slopes);
    std::copy_n(slopes.begin(), logits.columns(), gradient[row].begin());
  }
  return gradient;
}

Matrix Counterfactuals::counterfactuals_of(ConstView profiles) {
  constexpr float kStep = 0.1F;
  const Matrix start(encoder_.forward(profiles, Pass::evaluation));
  Matrix codes = start;
  Matrix profile_gradient(profiles.rows(), profiles.columns());
  Matrix gradient(codes.rows(), kCodeSize);
  for (int step = 0; step < 100; ++step) {
    classifier_.backward_to_input(logit_gradient(decoder_.forward(codes, Pass::evaluation), {}, 1, Pass::evaluation),
                                  profile_gradient);
    decoder_.backward(profile_gradient, gradient, false);
    kernels::add_scaled(codes.values(), 2, gradient.values());
    kernels::add_scaled(start.values(), -2, gradient.values());
    kernels::add_scaled(gradient.values(), -kStep, codes.values());
    kernels::normalize_rows(codes);
  }
  return Matrix(decoder_.forward(codes, Pass::evaluation));
}

Classifier Counterfactuals::train(Monitor& monitor) {
  constexpr size_t kBatches = 50;
  const size_t epochs = training_.schedule.epochs;
  for_each_batch(training_.rows, {std::min<size_t>(epochs, 30), kRows}, random_.stream("order"), training_.task,
                 monitor, [&](std::span<const size_t> rows, double /*progress*/) {
                   batch_.fill(training_, rows, random_);
                   learn_profiles();
                   learn_classes();
                 });

  std::vector<size_t> seeds = training_.rows;
  random_.shuffle(seeds);
  seeds.resize(std::min(seeds.size(), kBatches * kRows));
  std::vector<Matrix> unknowns;
  for_each_batch(seeds, {1, kRows}, random_.stream("seeds"), "making counterfactuals", monitor,
                 [&](std::span<const size_t> rows, double /*progress*/) {
                   batch_.fill(training_, rows, random_);
                   unknowns.push_back(counterfactuals_of(batch_.inputs));
                 });

  // The norms keep their statistics, so that a batch of counterfactuals is seen as a test would see it.
  for_each_batch(
      training_.rows, {std::min<size_t>(epochs, 3), kRows}, random_.stream("tuning"), "tuning", monitor,
      [&](std::span<const size_t> rows, double /*progress*/) {
        batch_.fill(training_, rows, random_);
        classifier_.backward(logit_gradient(batch_.inputs, batch_.labels, share(1, rows.size()), Pass::evaluation));
        const Matrix& unknown = unknowns[random_.below(unknowns.size())];
        classifier_.backward(logit_gradient(unknown, {}, share(1, unknown.rows()), Pass::evaluation));
        classifier_optimizer_.step(kRate / 10);
      });
  Classifier result{classifier_.frozen()};
  result.head = result.features.take_last_step();
  return result;
}

}  // namespace hrrp::nn
