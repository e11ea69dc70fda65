#pragma once

#include <optional>

#include "commands/command.h"
#include "decision/decision.h"
#include "recipes/options.h"
#include "simulation/fmcw.h"
#include "simulation/vehicles.h"

namespace hrrp::commands {

/// Simulates, trains and evaluates both halves of the product, and writes a report.
struct Demo {
  Path folder = "hrrp-demo";
  std::uint64_t seed = 0;

  void run(const Console& console) const;
};

/// Writes an .npz for each split.
void write_splits(const simulation::Splits& splits, const Path& folder, const Console& console);

struct SimulateAircraft {
  simulation::AircraftOptions options;
  Path folder;

  void run(const Console& console) const;
};

struct SimulateVehicles {
  simulation::VehicleOptions options;
  Path folder;

  void run(const Console& console) const;
};

struct SimulateFmcw {
  simulation::FmcwOptions options;
  Path folder;

  void run(const Console& console) const;
};

struct Inspect {
  DataFiles data;  ///< Or one model.
  bool json = false;
  Path report;

  void run(const Console& console) const;
};

struct Convert {
  DataFiles data;
  Path output;
  bool as_is = false;  ///< Copies one file's variables without reading them as profiles.

  void run(const Console& console) const;
};

struct Train {
  DataFiles data;
  Options options;
  Path output;

  void run(const Console& console) const;
};

struct Calibrate {
  Path model;
  DataFiles data;
  std::optional<double> reject_rate;
  Path output;

  void run(const Console& console) const;
};

struct UpdateModel {
  Path model;
  DataFiles data;  ///< May have no paths.
  std::vector<std::string> forget;
  Path output;

  void run(const Console& console) const;
};

struct Predict {
  Path model;
  DataFiles data;  ///< "-" is standard input.
  DecisionOptions decision;
  Path output;
  bool explain = false;
  std::string stream_format = "text";  ///< Of standard input: text, float32 or complex64.

  void run(const Console& console) const;
};

struct Evaluate {
  Path model;
  DataFiles data;
  DecisionOptions decision;
  std::vector<std::string> by;
  bool json = false;
  Path report;

  void run(const Console& console) const;
};

}  // namespace hrrp::commands
