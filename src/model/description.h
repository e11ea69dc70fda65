#pragma once

#include <string>
#include <vector>

#include "model/model.h"

namespace hrrp {

/// What training chose and measured, in plain sentences.
std::vector<std::string> describe_training(const TrainedModel& model);

/// The last of them, on where the threshold comes from. Empty for a model that rejects nothing.
std::string describe_threshold(const TrainedModel& model);

}  // namespace hrrp
