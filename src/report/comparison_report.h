#pragma once

#include "experiment/comparison.h"
#include "report/document.h"

namespace hrrp::report {

/// A line for each result, with every digit: results.csv. `unknown_classes` has those of each seed.
Table results_table(const Comparison& comparison, std::span<const Result> results,
                    std::span<const std::vector<std::string>> unknown_classes);

/// Means and intervals over the seeds, and the figures.
Document describe_comparison(const Comparison& comparison, const Run& all,
                             std::span<const std::vector<std::string>> unknown_classes);

}  // namespace hrrp::report
