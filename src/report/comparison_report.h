#pragma once

#include "experiment/comparison.h"
#include "report/document.h"

namespace hrrp::report {

/// Means and intervals over the seeds and folds, and the figures.
Document describe_comparison(const Comparison& comparison, const Run& all);

}  // namespace hrrp::report
