#pragma once

#include "experiment/run.h"

namespace hrrp {

/// The result of a user's own method, named after its file. That is a CSV with a header, or a file of arrays, with a
/// `score` for each test row, larger for "more unknown". A `nearest` class and a `label`, as `predict` writes them,
/// add the metrics that need them, and a `row` gives the order.
Result result_of_scores(const Path& path, const Trial& trial);

}  // namespace hrrp
