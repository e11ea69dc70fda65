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

/// Its scatterers, which follow from its name.
Body body_of(const VehicleType& type);

/// Within 30 degrees of head on, or of tail on.
double draw_azimuth(Random& random);

/// Puts `next` beside `last`, `across_m` away. They share `overlap` of the shorter one's length. Below 0 there is a
/// gap, and from 1 it lies anywhere inside the longer.
void place_beside(const PlacedVehicle& last, double overlap, double across_m, Random& random, PlacedVehicle& next);

/// Gives the data set the boxes of its scenes, whose first cell is at `range_m`.
void list_true_targets(std::span<const std::vector<PlacedVehicle>> scenes, double range_m, Dataset& data);

/// Echoes of the ground, from all over the beam.
struct Clutter {
  double power = 0;      ///< The mean of a cell, over the noise.
  double fall_db = 0;    ///< From the first cell to the last.
  double spread_db = 0;  ///< The deviation of a log-normal texture, which is new in each cell.
};

struct Site {
  Radar radar;
  double range_m = 0;     ///< Of the first cell.
  double beam_width = 0;  ///< Between the half-power points, in radians.
  Clutter clutter{};
  double phase_error = 0;

  double slope() const { return 1.5 / beam_width; }
  double window_m() const { return radar.cell_m() * static_cast<double>(radar.cells); }
};

/// A row for each scene, with its true targets. The noise power is left to be estimated, as with a real receiver.
Dataset observe(const Site& site, std::span<const std::vector<PlacedVehicle>> scenes, const Random& random);

}  // namespace hrrp::simulation
