#pragma once

#include "core/output_file.h"
#include "experiment/result.h"
#include "experiment/splitter.h"

namespace hrrp {

/// The results of users' own methods, named after their files. Each is a CSV with a header, or a file of arrays, with
/// a `score` for each test row, larger for "more unknown". A `nearest` class and a `label`, as `predict` writes them,
/// add the metrics that need them, and a `row` gives the order.
///
/// Files are seeds of one method if their names differ only in the folder, in a last part such as "-seed3", or in last
/// numbers that count up from 0 or 1, such as "_0" and "_1".
std::vector<Result> results_of_scores(const std::vector<Path>& paths, const Splitter& splitter);

}  // namespace hrrp
