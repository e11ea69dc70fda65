#pragma once

#include <string>
#include <vector>

#include "nn/training.h"

namespace hrrp::nn {

/// The losses, and the methods that train a classifier together with a generator.
std::vector<std::string> training_names();

/// Trains by the method or the plain loss that `training.loss` names.
Classifier train_by_name(const ClassifierTraining& training, Random random, Monitor& monitor);

}  // namespace hrrp::nn
