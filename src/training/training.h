#pragma once

#include "core/monitor.h"
#include "model/model.h"

namespace hrrp {

/// Whether too few rows for the reject rate are an error. If not, they give a model with the published rule.
enum class Threshold : bool { required, optional };

/// Trains on the rows of `data` that are valid, labelled and of a known class. With a `cache`, models of the same
/// published network share its training.
TrainedModel train(Dataset data, const Options& options, Monitor& monitor, NetworkCache* cache = nullptr,
                   Threshold threshold = Threshold::required);

/// How many the default recipe would take.
size_t default_epochs(const Dataset& data);

}  // namespace hrrp
