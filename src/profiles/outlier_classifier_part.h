#pragma once

#include <string_view>
#include <vector>

#include "data/dataset.h"
#include "nn/training.h"
#include "signal/preprocessing.h"

namespace hrrp {

struct AugmentedTraining {
  const Dataset& data;
  std::vector<size_t> rows;
  const Preprocessor& preprocessor;
  bool noise_floor;  ///< Whether noise and speckle may be added; they would drown a profile of low contrast.
  size_t jitter;     ///< The largest cyclic shift, in cells.
  size_t epochs;
  std::string_view task;
};

/// Trains the published network with one output more, for made-up unknowns. To tell those from the real profiles
/// it has to keep detail that a classifier of the known classes alone would discard.
nn::Classifier train_augmented_network(const AugmentedTraining& training, Random random, Monitor& monitor);

/// Epochs such that the examples seen grow with the square root of the rows, up to a limit.
size_t suitable_epochs(size_t rows);

}  // namespace hrrp
