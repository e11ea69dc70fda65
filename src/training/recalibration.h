#pragma once

#include <optional>

#include "model/model.h"

namespace hrrp {

/// The same model with a threshold from new rows of its known classes. Labelled scenes hold one target each, and so
/// are easier than any in use: they are mixed, as in training.
TrainedModel recalibrate(TrainedModel model, Dataset data, std::optional<double> reject_rate, Monitor& monitor);

}  // namespace hrrp
