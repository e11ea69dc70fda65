#include <fmt/format.h>

#include "commands/commands.h"
#include "commands/outputs.h"
#include "core/text.h"
#include "formats/registry.h"
#include "reading/writing.h"

namespace hrrp::commands {

namespace {

struct SimulatedFile {
  std::string name;
  std::vector<NamedArray> arrays;
  std::string contents;  ///< Such as "900 simulated profiles".
};

// If one file may not be replaced, none is.
void write_simulated(const std::vector<SimulatedFile>& files, const Path& folder, const Console& console) {
  const OutputRule rule = sparing_recordings(OutputKind::simulated, console.force);
  const auto path_of = [&](const SimulatedFile& file) { return folder / (file.name + ".npz"); };
  make_folder(folder);
  for (const SimulatedFile& file : files) OutputRule::require_replaceable(path_of(file));
  for (const SimulatedFile& file : files) {
    write_arrays(path_of(file), file.arrays);
    console.print(fmt::format("Wrote {}: {}.\n", path_of(file).string(), file.contents));
  }
}

}  // namespace

void write_splits(const simulation::Splits& splits, const Path& folder, const Console& console) {
  std::deque<DatasetArrays> owners;
  std::vector<SimulatedFile> files;
  for (const auto& [name, data] : splits) {
    files.push_back({name, owners.emplace_back(data).arrays(),
                     counted(data.rows(), data.is_monopulse() ? "simulated scene" : "simulated profile")});
  }
  write_simulated(files, folder, console);
}

void SimulateFmcw::run(const Console& console) const {
  const std::vector<simulation::FrameFile> frames = simulate_fmcw(options, console.monitor);
  std::vector<SimulatedFile> files;
  for (const simulation::FrameFile& file : frames) {
    files.push_back({file.name, {}, counted(file.rows, "simulated frame")});
    for (const auto& [name, array] : file.arrays) files.back().arrays.push_back(named(name, array));
  }
  write_simulated(files, folder, console);
}

void SimulateAircraft::run(const Console& console) const {
  write_splits(simulate_aircraft(options, console.monitor), folder, console);
}

void SimulateVehicles::run(const Console& console) const {
  write_splits(simulate_vehicles(options, console.monitor), folder, console);
}

}  // namespace hrrp::commands
