#pragma once

#include "commands/command.h"
#include "experiment/comparison.h"
#include "report/table.h"

namespace hrrp::commands {

struct Compare {
  DataFiles data;
  DataFiles test;            ///< Its options are not used: it is read as `data` is.
  std::vector<Path> scores;  ///< Of the user's own methods.
  ComparisonOptions options;
  Path folder = "hrrp-comparison";

  void run(const Console& console) const;

  /// The two ends of `run`, for a caller that performs the runs itself. The second returns results.csv.
  Comparison plan(Monitor& monitor) const;
  report::Table finish(const Comparison& comparison, const Console& console) const;
  std::vector<Result> own_results(const Comparison& comparison) const;
};

}  // namespace hrrp::commands
