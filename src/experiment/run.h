#pragma once

#include <optional>

#include "experiment/own_method.h"
#include "experiment/splitter.h"

namespace hrrp {

/// What a run is to do: train one unit on one split, and test its entries.
struct RunPlan {
  const Unit& unit;
  Options shared;               ///< The seed, the epochs and the reject rate.
  size_t rows_a_class = 0;      ///< To train on; 0 for all.
  std::vector<double> snr_db;   ///< The test is repeated with noise at each.
  std::optional<size_t> shown;  ///< The entry whose model is kept.
};

/// All that comes from a plan. It depends on no other run.
struct Run {
  /// An entry that fails gets its error, and the rest go on. `own` is for a unit of the user's.
  static Run perform(const RunPlan& plan, Trial trial, Monitor& monitor, const OwnMethod& own = {});

  bool has_failure() const;

  std::string to_bytes() const;
  /// The results get their entries from `unit`, and no seed or split.
  static Run from_bytes(std::string_view bytes, const Unit& unit);

  std::vector<Result> results;
  std::vector<std::string> warnings;
  std::optional<TrainedModel> model;
};

}  // namespace hrrp
