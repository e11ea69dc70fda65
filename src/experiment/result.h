#pragma once

#include "experiment/methods.h"
#include "experiment/outcomes.h"

namespace hrrp {

/// How one entry did with one seed and fold, at one setting.
struct Result {
  static Result of(const Outcomes& outcomes) { return {.metrics = outcomes.metrics(), .curves = outcomes.curves()}; }

  /// These empty the figures that need a score, a class or a threshold, for a method that has none.
  void forget_scores();
  void forget_classes();
  void forget_decisions();

  Entry entry;
  size_t split = 0;  ///< Its number in the comparison.
  std::uint64_t seed = 0;
  std::string error;  ///< Why it has no figures.

  /// Of a sweep, such as snr and 10; both are empty for the data as it is. Scenes have those of their test file.
  std::string quantity;
  std::string setting;

  OpenSetMetrics metrics;
  Curves curves;

  std::string test_file;  ///< This and the rest are of scenes.
  double rate = NAN;
  double closed_rate = NAN;
  double count = NAN;
};

}  // namespace hrrp
