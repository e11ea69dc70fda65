#pragma once

#include <array>
#include <optional>
#include <string>

#include "archive/bundle.h"
#include "data/dataset.h"

namespace hrrp {

/// How a data set's values look, whatever their gain. Other data that looks quite different was probably recorded or
/// scaled in another way, and a model's answers on it would be wrong with no other sign.
struct DataStatistics {
  static DataStatistics of(ConstView amplitudes);
  static DataStatistics of(const Dataset& data);

  static DataStatistics load(const BundleReader& bundle);
  void save(const BundleWriter& bundle) const;

  /// What is odd about the other data, for a model trained on this.
  std::optional<std::string> doubt_about(const DataStatistics& other) const;

  /// A profile's deviation over its mean: the 2%, 50% and 98% points. All 0 if too few rows tell.
  std::array<double, 3> contrast{};
  /// For complex monopulse data, the angle of the line that diff / sum lies along.
  std::optional<double> phase;
  /// For monopulse data, how far the loud cells of a usual scene spread across range, in metres; 0 if not known.
  double spread_m = 0;
  /// The same within a single target: the lower quartile of the distances across range between nearby loud cells.
  double glint_m = 0;
  /// The usual slope, and the power of diff over that of sum in the loud cells. Both are 0 if not known.
  double slope = 0;
  double diff_gain = 0;
};

}  // namespace hrrp
