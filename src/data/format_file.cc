#include "data/format_file.h"

#include "core/error.h"
#include "core/limits.h"

namespace hrrp {

void save_format(const DataFormat& format, const BundleWriter& bundle) {
  bundle.text("scale", name_of(format.encoding.scale));
  bundle.text("domain", name_of(format.encoding.domain));
  if (format.encoding.gate) bundle.text("gate", text_of(*format.encoding.gate));
  bundle.count("channels", format.stored.channels);
  bundle.count("stored_cells", format.stored.cells);
  bundle.count("cells", format.grid.cells);
  bundle.number("cell_m", format.grid.cell_m);
}

DataFormat load_format(const BundleReader& bundle) {
  DataFormat format{
      .encoding = {parse_scale(bundle.text("scale")), parse_domain(bundle.text("domain"))},
      .stored = {bundle.count("stored_cells", kMinCells, kMaxCells), bundle.count("channels", 1, kMaxChannels)},
      .grid = {bundle.count("cells", kMinCells, kMaxCells), bundle.number("cell_m")}};
  if (bundle.has("gate")) format.encoding.gate = parse_gate(bundle.text("gate"));
  const Gate gate = format.encoding.gate.value_or(Gate{0, format.grid.cells});
  require(gate.end <= format.grid.cells && gate.end - gate.begin >= kMinCells, "its gate does not fit its cells");
  format.geometry = {gate.end - gate.begin, format.stored.channels};
  require_memory(4.0 * sizeof(float) * static_cast<double>(format.geometry.size()));
  return format;
}

}  // namespace hrrp
