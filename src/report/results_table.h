#pragma once

#include "experiment/comparison.h"
#include "report/table.h"

namespace hrrp::report {

/// A line for each result, with every digit: results.csv.
Table results_table(const Comparison& comparison, std::span<const Result> results);

}  // namespace hrrp::report
