#include "bridge.h"
#include "core/error.h"
#include "formats/registry.h"
#include "simulation/option_list.h"

namespace hrrp::python {
namespace {

nb::dict to_python(const simulation::Splits& splits) {
  nb::dict result;
  for (const auto& [name, data] : splits) result[name.c_str()] = python::to_python(data);
  return result;
}

nb::dict to_python(std::vector<simulation::FrameFile> files) {
  nb::dict result;
  for (simulation::FrameFile& file : files) {
    nb::dict arrays;
    for (auto& [name, array] : file.arrays) arrays[name.c_str()] = python::to_python(std::move(array));
    result[file.name.c_str()] = arrays;
  }
  return result;
}

template <class Result, class SimulatorOptions>
void bind_simulator(nb::module_& module, const char* name, Result (*simulate)(const SimulatorOptions&, Monitor&)) {
  module.def(name, [simulate](const nb::dict& given, nb::handle listener) {
    const auto options = options_from<SimulatorOptions>(given);
    return to_python(run_released(listener, [&](Monitor& monitor) { return simulate(options, monitor); }));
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
  bind_simulator(module, "simulate_aircraft", simulation::simulate_aircraft);
  bind_simulator(module, "simulate_vehicles", simulation::simulate_vehicles);
  bind_simulator(module, "simulate_fmcw", simulation::simulate_fmcw);
}

}  // namespace hrrp::python
