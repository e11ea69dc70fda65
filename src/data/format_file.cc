#include "data/format_file.h"

#include "core/error.h"
#include "core/limits.h"

namespace hrrp {

namespace {

void save_background(std::string_view key, std::span<const Complex> values, const BundleWriter& bundle) {
  if (!values.empty()) bundle.matrix(key, {reinterpret_cast<const float*>(values.data()), values.size(), 2});
}

std::vector<Complex> load_background(std::string_view key, size_t size, const BundleReader& bundle) {
  if (!bundle.has(key)) return {};
  const Matrix pairs = bundle.matrix(key, size, 2);
  const std::span<const Complex> values = as_complex(pairs.values());
  return {values.begin(), values.end()};
}

void save_encoding(const Encoding& encoding, const BundleWriter& bundle) {
  bundle.text("scale", scale_text(encoding));
  bundle.text("domain", name_of(encoding.domain));
  if (encoding.gate) bundle.text("gate", text_of(*encoding.gate));
  if (encoding.chirps > 1) bundle.count("chirps", encoding.chirps);
  if (encoding.removes_static) bundle.flag("removes_static", true);
  save_background("background", encoding.background, bundle);
  save_background("diff_background", encoding.diff_background, bundle);
  if (!encoding.antennas) return;
  bundle.text("antennas", text_of(*encoding.antennas));
  bundle.number("spacing", encoding.antennas->spacing);
}

Encoding load_encoding(const BundleReader& bundle, Geometry chirp) {
  Encoding encoding{.domain = parse_domain(bundle.text("domain"))};
  set_scale(encoding, bundle.text("scale"));
  if (bundle.has("gate")) encoding.gate = parse_gate(bundle.text("gate"));
  if (bundle.has("chirps")) encoding.chirps = bundle.count("chirps", 1, kMaxChirps);
  encoding.removes_static = bundle.has("removes_static") && bundle.flag("removes_static");
  encoding.background = load_background("background", chirp.size(), bundle);
  encoding.diff_background = load_background("diff_background", chirp.cells, bundle);
  if (bundle.has("antennas")) encoding.antennas = parse_antennas(bundle.text("antennas"), bundle.number("spacing"));
  return encoding;
}

}  // namespace

void save_format(const DataFormat& format, const BundleWriter& bundle) {
  save_encoding(format.encoding, bundle);
  bundle.count("channels", format.stored.channels / format.encoding.chirps);
  bundle.count("stored_cells", format.stored.cells);
  bundle.count("cells", format.grid.cells);
  bundle.number("cell_m", format.grid.cell_m);
  if (!format.axes.empty()) bundle.text("axes", format.axes);
  if (format.label_type != LabelType::inferred) bundle.count("label_type", static_cast<size_t>(format.label_type));
}

DataFormat load_format(const BundleReader& bundle) {
  const Geometry chirp{bundle.count("stored_cells", kMinCells, kMaxCells), bundle.count("channels", 1, kMaxChannels)};
  DataFormat format{.encoding = load_encoding(bundle, chirp),
                    .grid = {bundle.count("cells", kMinCells, kMaxCells), bundle.number("cell_m"), chirp.cells}};
  format.stored = {chirp.cells, chirp.channels * format.encoding.chirps};
  const Gate gate = format.encoding.gate.value_or(Gate{0, format.grid.cells});
  require(gate.end <= format.grid.cells && gate.end - gate.begin >= kMinCells, "its gate does not fit its cells");
  format.geometry = {gate.end - gate.begin, format.encoding.antennas ? 1 : chirp.channels};
  require_memory(4.0 * sizeof(float) * static_cast<double>(std::max(format.geometry.size(), format.stored.size())));
  if (bundle.has("axes")) format.axes = bundle.text("axes");
  if (bundle.has("label_type")) {
    format.label_type = static_cast<LabelType>(bundle.count("label_type", 0, static_cast<size_t>(LabelType::boolean)));
  }
  return format;
}

}  // namespace hrrp
