// Means over the seeds and folds of a comparison, and the differences between methods.
#pragma once

#include <functional>

#include "experiment/result.h"
#include "experiment/splitter.h"

namespace hrrp {

/// A mean and its 95% interval, whose ends are NaN where there is none.
struct Estimate {
  double mean = NAN;
  double low = NAN;
  double high = NAN;
};

/// How far the splits of a comparison are from independent samples.
///
/// Splits of one data set share training rows, so their results vary less than those of new data would. The corrected
/// resampled t-test allows for that: with n splits, the variance of a mean is s^2 (1 / n + test rows / training rows).
struct Resampling {
  static Resampling of(const Splitter& splitter);

  /// Of the values that are not NaN, with the interval cut to [least, 1].
  Estimate estimate(std::vector<double> values, double least = 0) const;

  double test_to_train = 0;
  /// Seeds that repeat the same folds add no recording, and so no degree of freedom.
  size_t most_freedom = static_cast<size_t>(-1);
  /// Then a method with no random choice only repeats one measurement, which gives no interval.
  bool repeats_one_test = false;
};

using Metric = std::function<double(const Result&)>;

/// The results of one entry at one setting, split by split.
struct Line {
  const Result& first() const { return *results.front(); }
  const Entry& entry() const { return first().entry; }
  std::vector<double> values(const Metric& metric) const;

  std::vector<const Result*> results;
};

/// Splits differ in how hard they are, so a line that failed on any could not stand beside the others, and is left out.
std::vector<Line> lines_of(std::span<const Result> results);

struct Standing {
  const Entry* entry = nullptr;
  std::vector<double> values;  ///< For each split.
  Estimate estimate;
  Estimate behind;  ///< The best one's values less these, paired split by split.

  bool is_shown_worse() const { return behind.low > 0; }
};

/// Takes standings with only entries and values, and returns those that have any value, the best first.
std::vector<Standing> ranked(std::vector<Standing> standings, const Resampling& resampling);
std::vector<Standing> ranked(std::span<const Line> lines, const Metric& metric, const Resampling& resampling);

}  // namespace hrrp
