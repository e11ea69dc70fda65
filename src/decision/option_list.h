#pragma once

#include "core/options.h"
#include "decision/decision.h"

namespace hrrp {

std::vector<Option> options_of(DecisionOptions& options);

}  // namespace hrrp
