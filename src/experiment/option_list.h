#pragma once

#include "core/options.h"
#include "experiment/comparison.h"

namespace hrrp {

/// Without the choice of classes, which is among the options of the data.
std::vector<Option> options_of(ComparisonOptions& options);

}  // namespace hrrp
