#include "commands/commands.h"
#include "core/error.h"
#include "core/text.h"
#include "formats/registry.h"
#include "reading/writing.h"

namespace hrrp::commands {

void Convert::run(const Console& console) const {
  data.require_apart(output);
  require_writable(output);
  if (as_is) {
    require(data.paths.size() == 1, "--as-is copies one file");
    const std::vector<std::pair<std::string, Array>> variables = read_variables(data.paths[0], console.monitor);
    std::vector<NamedArray> arrays;
    arrays.reserve(variables.size());
    for (const auto& [name, array] : variables) arrays.push_back(named(name, array));
    write_arrays(output, arrays);
    console.print(fmt::format("Wrote {}: {}.\n", output.string(), counted(arrays.size(), "variable")));
    return;
  }
  DataFiles files = data;
  files.options.keeps_phase = true;
  const Dataset all = files.read_as_one(console.monitor);
  write_arrays(output, DatasetArrays(all).arrays());
  console.print(fmt::format(
      "Wrote {}: {} of {} cells, as {} along range.\n", output.string(), counted(all.rows(), "profile"),
      all.format.geometry.cells,
      all.complex_cells.empty() && (all.angle_only || !all.is_monopulse()) ? "amplitudes" : "complex values"));
}

}  // namespace hrrp::commands
