#pragma once

#include <array>
#include <string>
#include <vector>

#include "archive/bundle.h"
#include "signal/geometry.h"

namespace hrrp {

/// How plain profiles look, for saying what differs when a model rejects most of them.
struct ProfileStatistics {
  /// The 2%, 50% and 98% points over the rows.
  using Spread = std::array<double, 3>;

  /// Of a sample of the rows, which must be valid.
  static ProfileStatistics of(ConstView amplitudes, Geometry geometry);
  static ProfileStatistics load(const BundleReader& bundle, Geometry geometry);
  void save(const BundleWriter& bundle) const;

  /// What differs in other valid profiles, as phrases. A model that is blind to the level or the position is not told
  /// of those.
  std::vector<std::string> differences_in(ConstView amplitudes, Geometry geometry, bool sees_level,
                                          bool sees_position) const;

  Spread level_db{};
  Spread contrast{};               ///< A profile's deviation over its mean.
  Spread noise_db{};               ///< The noise's share of the energy.
  std::vector<double> channel_db;  ///< Each channel's median share of the energy.
  Matrix mean_shape;               ///< The mean of the rows at unit length.
};

}  // namespace hrrp
