#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "core/monitor.h"
#include "nn/loss.h"
#include "nn/network.h"

namespace hrrp::nn {

inline constexpr size_t kBatchRows = 128;
/// Batch norm needs this many.
inline constexpr size_t kFewestBatchRows = 32;

struct Schedule {
  size_t epochs = 100;
  size_t batch_rows = kBatchRows;
};

/// One step of training: its rows, and how far the training has come, from 0 to 1.
using Step = std::function<void(std::span<const size_t> rows, double progress)>;

/// Calls `step` with shuffled batches of `rows`. An epoch's batches differ in size by one at most, since a last
/// batch of a few rows would upset batch norm.
void for_each_batch(std::vector<size_t> rows, const Schedule& schedule, Random random, std::string_view task,
                    Monitor& monitor, const Step& step);

/// The published rate: 0.1, divided by 10 at 30%, 60% and 90% of the training.
float published_rate(double progress);

/// A rate that rises to 0.1 over the first thirtieth of the training, and falls to zero along a cosine.
float cosine_rate(double progress);

/// A network's two parts after training.
struct Classifier {
  FrozenNetwork features;
  FrozenNetwork head;

  void save(const BundleWriter& bundle) const;
  size_t memory_bytes() const { return (features.weight_count() + head.weight_count()) * sizeof(float); }
  static Classifier load(const BundleReader& bundle, size_t input_size, size_t classes);
};

struct ClassifierTraining {
  Extent input;
  size_t classes = 0;
  std::string_view loss = "ring";
  Schedule schedule;
  float (*rate)(double progress) = published_rate;
  std::string_view task = "training";
  Network (*architecture)(Extent input, Random& random) = feature_network;
  std::vector<size_t> rows;  ///< An epoch; a row may be listed more than once.
  /// Writes the network's input for a row and returns its label. Called on several threads.
  std::function<size_t(size_t row, Random& random, std::span<float> input)> example;
};

/// The examples of one step.
struct Batch {
  void fill(const ClassifierTraining& training, std::span<const size_t> rows, Random& random);

  Matrix inputs;
  std::vector<size_t> labels;
};

void require_training_memory(Extent input);
void require_finite(double loss);

/// Trains by SGD. Throws if the loss stops being finite.
Classifier train_classifier(const ClassifierTraining& training, Random random, Monitor& monitor);

/// Throws if the network gives any value that is not finite, or all rows the same feature, or all the same class
/// where that is wrong for over a tenth of them.
void require_alive(ConstView features, ConstView class_scores, std::span<const size_t> labels);

}  // namespace hrrp::nn
