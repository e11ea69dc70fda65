#pragma once

#include <optional>

#include "model/model.h"

namespace hrrp {

/// The same model with a threshold from new rows of its known classes. Labelled scenes hold one target each, and so
/// are easier than any in use: they are mixed, as in training. Unless forced, it throws if the rows show that the
/// model no longer fits.
TrainedModel recalibrate(TrainedModel model, Dataset data, std::optional<double> reject_rate, Monitor& monitor,
                         bool force = false);

}  // namespace hrrp
