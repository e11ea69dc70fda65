#pragma once

#include "experiment/outcomes.h"
#include "report/document.h"

namespace hrrp::report {

/// A few rejected and a few misclassified profiles over their nearest match. Nothing for a model that matches none.
void add_explanations(const TrainedModel& model, const Dataset& data, const Outcomes& outcomes, Document& document);

}  // namespace hrrp::report
