#pragma once

#include <optional>

#include "experiment/methods.h"
#include "experiment/outcomes.h"
#include "experiment/trial.h"
#include "recipes/options.h"

namespace hrrp {

/// How one method did with one seed, or on scenes with one seed and setting.
struct Result {
  Entry entry;
  std::uint64_t seed = 0;
  std::string error;  ///< Why it has no figures.

  OpenSetMetrics metrics;
  Curves curves;

  std::string sweep;     ///< The test file.
  std::string quantity;  ///< What the setting is, where the data says.
  std::string setting;
  double rate = NAN;
  double closed_rate = NAN;
  double count = NAN;

  static Result of(Entry entry, const Outcomes& outcomes);
};

/// All that comes from one unit with one seed. It depends on no other run.
struct Run {
  /// `options` gives the seed, the epochs and the reject rate. A line that fails gets its error, and the rest go on.
  static Run perform(const Unit& unit, const Trial& trial, const Options& options, bool keeps_model, Monitor& monitor);

  std::string to_bytes() const;
  static Run from_bytes(std::string_view bytes);

  std::vector<Result> results;
  std::vector<std::string> warnings;
  std::optional<TrainedModel> model;
};

}  // namespace hrrp
