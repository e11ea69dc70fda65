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

struct Planned {
  commands::Compare command;
  Comparison comparison;
};

commands::Compare compare_command(const nb::list& data, const nb::list& test, const nb::dict& given) {
  commands::Compare command{.data = data_files(data, given), .test = data_files(test, given)};
  take(given, "scores", command.scores);
  take(given, "output", command.folder);
  take(given, "methods", command.options.methods);
  take(given, "seeds", command.options.seeds);
  take(given, "seed", command.options.seed);
  take(given, "epochs", command.options.epochs);
  take(given, "reject_rate", command.options.reject_rate);
  return command;
}

void bind_comparison(nb::module_& module) {
  nb::class_<Planned>(module, "Comparison")
      .def("__init__",
           [](Planned* self, const nb::list& data, const nb::list& test, const nb::dict& given, nb::handle listener) {
             const commands::Compare command = compare_command(data, test, given);
             new (self)
                 Planned{command, run_released(listener, [&](Monitor& monitor) { return command.plan(monitor); })};
           })
      .def("pending", [](const Planned& planned) { return planned.comparison.pending(); })
      .def("run",
           [](const Planned& planned, size_t cell, nb::handle listener) {
             const std::string bytes =
                 run_released(listener, [&](Monitor& monitor) { return planned.comparison.run(cell, monitor); });
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("keep", [](const Planned& planned, size_t cell,
                      const nb::bytes& bytes) { planned.comparison.keep(cell, {bytes.c_str(), bytes.size()}); })
      .def("finish", [](const Planned& planned, nb::handle listener) {
        const report::Table table = run_released(listener, [&](Monitor& monitor) {
          return planned.command.finish(planned.comparison, {monitor, [](std::string_view) {}});
        });
        return std::pair(table.header, table.rows);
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
  bind_comparison(module);
}

}  // namespace hrrp::python
