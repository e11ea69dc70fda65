#include <fmt/format.h>

#include "commands/commands.h"
#include "core/text.h"
#include "formats/registry.h"
#include "reading/writing.h"

namespace hrrp::commands {

void write_splits(const simulation::Splits& splits, const Path& folder, const Console& console) {
  make_folder(folder);
  for (const auto& [name, data] : splits) {
    const Path path = folder / (name + ".npz");
    write_arrays(path, DatasetArrays(data).arrays());
    console.print(fmt::format("Wrote {}: {}.\n", path.string(),
                              counted(data.rows(), data.is_monopulse() ? "simulated scene" : "simulated profile")));
  }
}

}  // namespace hrrp::commands
