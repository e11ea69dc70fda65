#include "nn/training.h"

#include <cmath>
#include <numbers>

#include "core/error.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/vector.h"
#include "nn/optimizer.h"

namespace hrrp::nn {

void for_each_batch(std::vector<size_t> rows, const Schedule& schedule, Random random, std::string_view task,
                    Monitor& monitor, const Step& step) {
  const size_t batches = chunk_count(rows.size(), schedule.batch_rows);
  const size_t steps = schedule.epochs * batches;
  for (size_t done = 0; done < steps; ++done) {
    monitor.progress(task, done, steps);
    const size_t batch = done % batches;
    if (batch == 0) random.shuffle(rows);
    const size_t begin = batch * rows.size() / batches;
    step(std::span(rows).subspan(begin, (batch + 1) * rows.size() / batches - begin), share(done, steps));
  }
  monitor.progress(task, steps, steps);
}

float published_rate(double progress) {
  float rate = 0.1F;
  for (const double drop : {0.3, 0.6, 0.9}) rate *= progress >= drop ? 0.1F : 1;
  return rate;
}

float cosine_rate(double progress) {
  return static_cast<float>(0.1 * std::min(1.0, 0.05 + 30 * progress) * (1 + std::cos(std::numbers::pi * progress)) /
                            2);
}

void Classifier::save(const BundleWriter& bundle) const {
  features.save(bundle.section("features"));
  head.save(bundle.section("head"));
}

Classifier Classifier::load(const BundleReader& bundle, size_t input_size, size_t classes) {
  Classifier classifier{.features = FrozenNetwork::load(bundle.section("features"), input_size)};
  classifier.head = FrozenNetwork::load(bundle.section("head"), classifier.features.output_size());
  require(classifier.head.output_size() == classes, "the network has {} outputs for {} classes",
          classifier.head.output_size(), classes);
  return classifier;
}

void Batch::fill(const ClassifierTraining& training, std::span<const size_t> rows, Random& random) {
  inputs.resize(rows.size(), training.input.size());
  labels.resize(rows.size());
  const Random batch_random(random.bits());
  parallel_chunks(rows.size(), kChunkRows, [&](size_t begin, size_t end) {
    Random chunk_random = batch_random.stream(begin);
    for (size_t i = begin; i < end; ++i) labels[i] = training.example(rows[i], chunk_random, inputs[i]);
  });
}

// The dense layer's weights, gradient and momentum, and a batch's activations, are about 7,000 floats a cell.
void require_training_memory(Extent input) {
  require_memory(7000.0 * sizeof(float) * static_cast<double>(input.length));
}

void require_finite(double loss) {
  require(std::isfinite(loss), "training diverged: the loss is not finite; try another --seed or --loss");
}

Classifier train_classifier(const ClassifierTraining& training, Random random, Monitor& monitor) {
  require_training_memory(training.input);
  Network network = training.architecture(training.input, random);
  const size_t features = network.output_extent().size();
  const std::unique_ptr<Loss> loss = make_loss(training.loss, features, training.classes, random);
  Sgd optimizer(network.parameters() + loss->parameters(), {});
  Batch batch;
  Matrix feature_gradient;
  const auto step = [&](std::span<const size_t> rows, double progress) {
    batch.fill(training, rows, random);
    feature_gradient.resize(rows.size(), features);
    require_finite(loss->evaluate(network.forward(batch.inputs), batch.labels, feature_gradient));
    network.backward(feature_gradient);
    optimizer.step(training.rate(progress));
  };
  for_each_batch(training.rows, training.schedule, random.stream("order"), training.task, monitor, step);
  return {network.frozen(), loss->frozen_head()};
}

void require_alive(ConstView features, ConstView class_scores, std::span<const size_t> labels) {
  require(!std::isnan(kernels::finite_maximum(features.values()) + kernels::finite_maximum(class_scores.values())),
          "training diverged: the network's output is not finite; try another --seed or --loss");
  const size_t first_class = argmax(class_scores[0]);
  const bool one_class_will_do = 10 * std::ranges::count(labels, first_class) >= 9 * std::ssize(labels);
  for (size_t row = 1; row < features.rows(); ++row) {
    const bool moved =
        kernels::squared_distance(features[row], features[0]) > 1e-10F * kernels::dot(features[0], features[0]);
    if (moved && (one_class_will_do || argmax(class_scores[row]) != first_class)) return;
  }
  fail(
      "the network collapsed: it gives every training profile the same class. Try more --epochs or another --seed, and "
      "check that the classes differ and the labels are right");
}

}  // namespace hrrp::nn
