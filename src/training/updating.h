#pragma once

#include <string>
#include <vector>

#include "core/monitor.h"
#include "model/model.h"

namespace hrrp {

/// Throws, with the reason, for a model that cannot be updated.
void require_updatable(const TrainedModel& model);

/// The model with more labelled rows, of new or known classes, and without the classes in `forgotten`. Networks stay as
/// they are, and all else is fitted again. `data` may have no rows.
TrainedModel update(const TrainedModel& model, Dataset data, const std::vector<std::string>& forgotten,
                    Monitor& monitor);

}  // namespace hrrp
