#include "model/model_file.h"

#include "core/error.h"
#include "core/limits.h"
#include "training/training.h"

namespace hrrp {
namespace {

void save_format(const DataFormat& format, const BundleWriter& bundle) {
  bundle.text("scale", name_of(format.encoding.scale));
  bundle.text("domain", name_of(format.encoding.domain));
  if (format.encoding.gate) bundle.text("gate", format.encoding.gate->text());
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
  if (bundle.has("gate")) format.encoding.gate = Gate::parse(bundle.text("gate"));
  const Gate gate = format.encoding.gate.value_or(Gate{0, format.grid.cells});
  require(gate.end <= format.grid.cells && gate.end - gate.begin >= kMinCells, "its gate does not fit its cells");
  format.geometry = {gate.end - gate.begin, format.stored.channels};
  require_memory(4.0 * sizeof(float) * static_cast<double>(format.geometry.size()));
  return format;
}

void save_references(const ReferenceOrigin& references, const BundleWriter& bundle) {
  bundle.texts("file_names", references.file_names);
  bundle.number("spacing", references.spacing);
  bundle.texts("groups", references.groups);
  bundle.numbers("prints", references.hashes.lowest);
  bundle.indices("files", references.files);
  bundle.indices("rows", references.rows);
  bundle.indices("classes", references.classes);
}

ReferenceOrigin load_references(const BundleReader& bundle, size_t classes) {
  ReferenceOrigin references{.file_names = bundle.texts("file_names"),
                             .rows = bundle.indices("rows", BundleReader::kAny, kMaxRows),
                             .spacing = bundle.number("spacing"),
                             .groups = bundle.texts("groups"),
                             .hashes = {bundle.numbers("prints")}};
  references.files = bundle.indices("files", references.size(), references.file_names.size());
  references.classes = bundle.indices("classes", references.size(), classes);
  return references;
}

BundleWriter bundle_of(const TrainedModel& model) {
  const BundleWriter bundle;
  save_model(model, bundle);
  return bundle;
}

TrainedModel model_in(const ZipReader& zip) {
  require(BundleReader::is_bundle(zip), "it is not a model; `hrrp train` makes one, and it goes before the data");
  constexpr std::string_view kDamaged = "the model is damaged";
  const BundleReader bundle = within(kDamaged, [&] { return BundleReader(zip); });
  const size_t format = within(kDamaged, [&] { return bundle.count("format", 1); });
  require(format <= kModelFormat, "the model has format {}, and hrrp {} reads up to format {}; use a newer hrrp",
          format, HRRP_VERSION, kModelFormat);
  return within(kDamaged, [&] { return load_model(bundle); });
}

}  // namespace

void save_model(const TrainedModel& model, const BundleWriter& bundle) {
  bundle.count("format", kModelFormat);
  bundle.text("recipe", model.recipe);
  bundle.texts("classes", model.classes);
  bundle.number("reject_rate", model.reject_rate);
  bundle.flag("rejects_noise", model.rejects_noise);
  bundle.text("origin/version", model.version);
  bundle.text("origin/options", model.options);
  bundle.count("origin/data_hash", model.data_hash);
  bundle.texts("origin/findings", model.findings);
  bundle.indices("origin/class_rows", model.class_rows);
  save_format(model.format, bundle.section("data"));
  bundle.numbers("data/contrast", model.statistics.contrast);
  bundle.number("data/spread_m", model.statistics.spread_m);
  if (model.statistics.phase) bundle.number("data/phase", *model.statistics.phase);
  save_references(model.references, bundle.section("bank"));
  if (model.can_reject()) model.calibration.save(bundle.section("calibration"));
  save_recognizer(model, bundle.section("detector"));
}

TrainedModel load_model(const BundleReader& bundle) {
  TrainedModel model{.recipe = bundle.text("recipe"),
                     .classes = bundle.texts("classes"),
                     .format = load_format(bundle.section("data")),
                     .reject_rate = bundle.number("reject_rate"),
                     .rejects_noise = bundle.flag("rejects_noise"),
                     .findings = bundle.texts("origin/findings"),
                     .version = bundle.text("origin/version"),
                     .options = bundle.text("origin/options"),
                     .data_hash = bundle.count("origin/data_hash")};
  require(model.classes.size() >= 2 && model.classes.size() <= kMaxClasses, "it has {} classes", model.classes.size());
  require(model.reject_rate >= 0 && model.reject_rate < 1, "it has a reject rate of {}", model.reject_rate);
  model.class_rows = bundle.indices("origin/class_rows", model.classes.size(), kMaxRows);
  std::ranges::copy(bundle.numbers("data/contrast", model.statistics.contrast.size()),
                    model.statistics.contrast.begin());
  model.statistics.spread_m = bundle.number("data/spread_m");
  if (bundle.has("data/phase")) model.statistics.phase = bundle.number("data/phase");
  model.references = load_references(bundle.section("bank"), model.classes.size());
  if (bundle.has("calibration")) model.calibration = Calibration::load(bundle.section("calibration"));
  load_recognizer(bundle.section("detector"), model);
  require(model.can_reject() || !model.recognizer, "it has no calibration");
  return model;
}

void save_model(const TrainedModel& model, const Path& path) { bundle_of(model).write(path); }

std::string model_to_bytes(const TrainedModel& model) { return bundle_of(model).bytes(); }

TrainedModel load_model(const Path& path) {
  return within(fmt::format("model {}", path.string()), [&] { return model_in(ZipReader(path)); });
}

TrainedModel model_from_bytes(std::span<const std::byte> bytes) { return model_in(ZipReader(bytes)); }

bool is_model_file(const Path& path) try { return BundleReader::is_bundle(ZipReader(path)); } catch (const Error&) {
  return false;
}

}  // namespace hrrp
