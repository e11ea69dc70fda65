#pragma once

#include <optional>

#include "simulation/aircraft.h"

namespace hrrp::simulation {

struct VehicleOptions {
  bool boats = false;  ///< Boats in cells of 1 m at 4 km, in place of road vehicles in cells of 0.15 m at 500 m.
  size_t train_rows = 9000;
  size_t scenes = 200;               ///< For each setting of a sweep.
  std::optional<double> clutter_db;  ///< The ground's power a cell, over the noise.
  double clutter_fall_db = 0;        ///< How far it falls from the first cell to the last.
  double clutter_spread_db = 0;      ///< The deviation of its level from cell to cell, which makes it spiky.
  double phase_error_deg = 0;        ///< Of the difference channel against the sum.
  std::uint64_t seed = 0;

  void validate() const;
};

/// Monopulse scenes. "train" has single targets of two classes. The others list their true targets, and have a
/// `setting` for each scene: "overlap", "snr", "layouts", "strangers", and the multi-target paper's "drive-past".
Splits simulate_vehicles(const VehicleOptions& options, Monitor& monitor = silent_monitor());

}  // namespace hrrp::simulation
