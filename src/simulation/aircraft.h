#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/monitor.h"
#include "data/dataset.h"

namespace hrrp::simulation {

/// Data sets by name; the first is "train".
using Splits = std::vector<std::pair<std::string, Dataset>>;

struct AircraftOptions {
  /// Shared among the classes as in the open-set paper, which has 49,317 and 61,200.
  size_t train_rows = 9000;
  size_t test_rows = 9000;
  size_t cells = 256;
  double carrier_hz = 5.52e9;
  double bandwidth_hz = 400e6;
  bool windows = true;
  /// Each flight has its own SNR between these.
  double lowest_snr_db = 20;
  double highest_snr_db = 30;
  double gate_slip_m = 5;   ///< How far the range gate may be off, anew for each profile.
  bool lookalikes = false;  ///< Whether the unknown types are variants of the known ones.
  std::uint64_t seed = 0;

  void validate() const;
};

/// "train" has three types, each on flights that together turn it twice round. "test" has other flights of those, and
/// of ten more types. A flight is a group, and each row has its `aspect_deg`, `elevation_deg` and `snr_db`.
Splits simulate_aircraft(const AircraftOptions& options, Monitor& monitor = silent_monitor());

}  // namespace hrrp::simulation
