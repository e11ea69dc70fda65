#include "generative/confusing_samples.h"

#include "core/parallel.h"
#include "kernels/vector.h"

namespace hrrp::nn {
namespace {

constexpr double kBeta = 0.1;
constexpr float kGeneratorRate = 2e-4F;

}  // namespace

ConfusingSamples::ConfusingSamples(const ClassifierTraining& training, Random random)
    : training_(training),
      random_(random),
      network_(feature_network(training.input, random_)),
      loss_(PrototypeLoss::Kind::arpl, kFeatureSize, training.classes, random_),
      generator_(Mapping::decoder(training.input, true, random_)),
      critic_(critic_network(training.input, random_)),
      optimizer_(network_.parameters() + loss_.parameters(), {}),
      generator_optimizer_(generator_.network().parameters(), kAdversarialAdam),
      critic_optimizer_(critic_.parameters(), kAdversarialAdam) {}

ConstView ConfusingSamples::generate(size_t rows) {
  codes_ = random_codes(rows, random_);
  return generator_.forward(codes_);
}

void ConfusingSamples::learn_to_generate() {
  const ConstView fake = generate(batch_.inputs.rows());
  criticize(critic_, batch_.inputs, 1, fake, 1);
  critic_optimizer_.step(kGeneratorRate);

  Matrix feature_gradient(fake.rows(), kFeatureSize);
  Matrix gradient(fake.rows(), fake.columns());
  loss_.certainty(network_.forward(fake, Pass::generated), kBeta, feature_gradient, false);
  network_.backward_to_input(feature_gradient, gradient);
  kernels::add_scaled(gradient_to_pass(critic_, fake, 1).values(), 1, gradient.values());
  generator_.backward(gradient);
  generator_optimizer_.step(kGeneratorRate);
}

void ConfusingSamples::learn_to_classify(bool with_generated, float rate) {
  Matrix gradient(batch_.inputs.rows(), kFeatureSize);
  require_finite(loss_.evaluate(network_.forward(batch_.inputs), batch_.labels, gradient));
  network_.backward(gradient);
  if (with_generated) {
    loss_.certainty(network_.forward(generate(gradient.rows()), Pass::generated), kBeta, gradient, true);
    network_.backward(gradient);
  }
  optimizer_.step(rate);
}

Classifier ConfusingSamples::train(Monitor& monitor) {
  const size_t batches = chunk_count(training_.rows.size(), training_.schedule.batch_rows);
  size_t done = 0;
  const auto step = [&](std::span<const size_t> rows, double progress) {
    const bool with_generated = done++ / batches % 2 == 0;
    batch_.fill(training_, rows, random_);
    if (with_generated) learn_to_generate();
    learn_to_classify(with_generated, training_.rate(progress));
  };
  for_each_batch(training_.rows, {2 * training_.schedule.epochs, training_.schedule.batch_rows},
                 random_.stream("order"), training_.task, monitor, step);
  return {network_.frozen(), loss_.frozen_head()};
}

}  // namespace hrrp::nn
