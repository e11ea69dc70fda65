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

  /// The steps of `run`, for a caller that performs the runs itself. The last returns results.csv.
  Comparison plan(Monitor& monitor) const;
  /// Throws if the results could not be written, or would replace an input.
  void prepare_folder() const;
  report::Table finish(const Comparison& comparison, const Console& console) const;
};

}  // namespace hrrp::commands
