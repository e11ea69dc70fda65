#pragma once

#include <span>
#include <string_view>

#include "data/dataset.h"
#include "simulation/scatterers.h"

// Bodies on the ground or the water, in one monopulse beam.

namespace hrrp::simulation {

struct VehicleType {
  std::string_view name;
  double length_m;
  double width_m;
  size_t joints;  ///< The places along it that scatter: bumpers, axles, pillars, bulkheads.
};

struct PlacedVehicle {
  const VehicleType* type = nullptr;
  Pose pose;
  double snr_db = 0;

  /// The sides of its box, along and across range.
  double length_m() const;
  double width_m() const;
};

struct Site {
  Radar radar;
  double range_m = 0;     ///< Of the first cell.
  double beam_width = 0;  ///< Between the half-power points, in radians.
  double clutter_power = 0;
  double phase_error = 0;

  double slope() const { return 1.5 / beam_width; }
  double window_m() const { return radar.cell_m() * static_cast<double>(radar.cells); }
};

/// A row for each scene, with its true targets. The noise power is left to be estimated, as with a real receiver.
Dataset observe(const Site& site, std::span<const std::vector<PlacedVehicle>> scenes, const Random& random);

}  // namespace hrrp::simulation
