#include "bridge.h"
#include "commands/commands.h"
#include "core/error.h"
#include "formats/registry.h"

namespace hrrp::python {
namespace {

nb::dict to_python(const simulation::Splits& splits) {
  nb::dict result;
  for (const auto& [name, data] : splits) result[name.c_str()] = python::to_python(data);
  return result;
}

void bind_simulators(nb::module_& module) {
  module.def("simulate_aircraft", [](const nb::dict& given, nb::handle listener) {
    simulation::AircraftOptions options;
    take(given, "train_rows", options.train_rows);
    take(given, "test_rows", options.test_rows);
    take(given, "cells", options.cells);
    take(given, "carrier_hz", options.carrier_hz);
    take(given, "bandwidth_hz", options.bandwidth_hz);
    take(given, "window", options.windows);
    take(given, "lowest_snr_db", options.lowest_snr_db);
    take(given, "highest_snr_db", options.highest_snr_db);
    take(given, "gate_slip_m", options.gate_slip_m);
    take(given, "lookalikes", options.lookalikes);
    take(given, "seed", options.seed);
    return to_python(run_released(listener, [&](Monitor& monitor) { return simulate_aircraft(options, monitor); }));
  });
  module.def("simulate_vehicles", [](const nb::dict& given, nb::handle listener) {
    simulation::VehicleOptions options;
    take(given, "train_rows", options.train_rows);
    take(given, "scenes", options.scenes);
    take(given, "boats", options.boats);
    take(given, "clutter_db", options.clutter_db);
    take(given, "phase_error_deg", options.phase_error_deg);
    take(given, "seed", options.seed);
    return to_python(run_released(listener, [&](Monitor& monitor) { return simulate_vehicles(options, monitor); }));
  });
}

}  // namespace

void bind_data(nb::module_& module) {
  module.def("read", [](const nb::list& sources, const nb::dict& given, nb::handle listener) {
    commands::DataFiles files = data_files(sources, given);
    files.options.keeps_phase = true;
    return python::to_python(run_released(listener, [&](Monitor& monitor) { return files.read_as_one(monitor); }));
  });
  module.def("read_variables", [](const Path& path, nb::handle listener) {
    nb::dict arrays;
    for (auto& [name, array] :
         run_released(listener, [&](Monitor& monitor) { return read_variables(path, monitor); })) {
      arrays[name.c_str()] = python::to_python(std::move(array));
    }
    return arrays;
  });
  bind_simulators(module);
}

}  // namespace hrrp::python
