#include "model/model_file.h"

#include "core/error.h"
#include "core/limits.h"
#include "data/format_file.h"
#include "model/migration.h"
#include "recipes/options.h"

namespace hrrp {
namespace {

void save_references(const ReferenceOrigin& references, const BundleWriter& bundle) {
  bundle.texts("file_names", references.file_names);
  bundle.number("spacing", references.spacing);
  bundle.texts("groups", references.groups);
  bundle.numbers("hashes", references.hashes.lowest);
  bundle.indices("files", references.files);
  bundle.indices("rows", references.rows);
  bundle.indices("classes", references.classes);
}

ReferenceOrigin load_references(const BundleReader& bundle, size_t classes) {
  ReferenceOrigin references{.file_names = bundle.texts("file_names"),
                             .rows = bundle.indices("rows", BundleReader::kAny, kMaxRows),
                             .spacing = bundle.number("spacing"),
                             .groups = bundle.texts("groups"),
                             .hashes = {bundle.numbers("hashes")}};
  references.files = bundle.indices("files", references.size(), references.file_names.size());
  references.classes = bundle.indices("classes", references.size(), classes);
  return references;
}

void save_summary(const Summary& summary, const BundleWriter& bundle) {
  bundle.indices("class_rows", summary.class_rows);
  bundle.count("threshold_source", static_cast<size_t>(summary.threshold_source));
  for (const auto& [name, value] : summary.figures) bundle.section("figures").number(name, value);
  for (size_t i = 0; const Update& update : summary.updates) {
    const BundleWriter own = bundle.section(fmt::format("update{}", i++));
    own.texts("new_classes", update.new_classes);
    own.texts("forgotten_classes", update.forgotten_classes);
    own.count("new_rows", update.new_rows);
  }
}

Summary load_summary(const BundleReader& bundle, size_t classes) {
  Summary summary{.class_rows = bundle.indices("class_rows", classes, kMaxRows),
                  .threshold_source = static_cast<ThresholdSource>(bundle.count("threshold_source", 0, UINT8_MAX))};
  const BundleReader figures = bundle.section("figures");
  for (const std::string& name : figures.keys()) summary.figures[name] = figures.number(name);
  while (bundle.has(fmt::format("update{}", summary.updates.size()))) {
    const BundleReader own = bundle.section(fmt::format("update{}", summary.updates.size()));
    summary.updates.push_back({own.texts("new_classes"), own.texts("forgotten_classes"), own.count("new_rows")});
  }
  return summary;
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
  Options options = model.options;
  bundle.count("format", kModelFormat);
  bundle.section("options").options(options_of(options));
  bundle.texts("classes", model.classes);
  bundle.number("reject_rate", model.reject_rate);
  bundle.flag("rejects_noise", model.noise_rule.recognizes_noise);
  if (model.noise_rule.empty_class) bundle.count("empty_class", *model.noise_rule.empty_class);
  if (model.profile_statistics) model.profile_statistics->save(bundle.section("profile_statistics"));
  bundle.text("origin/version", model.version);
  bundle.count("origin/data_hash", model.data_hash);
  save_summary(model.summary, bundle.section("summary"));
  save_format(model.format, bundle.section("data"));
  model.statistics.save(bundle.section("data"));
  save_references(model.references, bundle.section("references"));
  if (model.can_reject()) model.calibration.save(bundle.section("calibration"));
  save_recognizer(model.any_recognizer, bundle.section("recognizer"));
}

TrainedModel load_model(const BundleReader& bundle) {
  if (bundle.count("format") == 1) migrate_from_format_1(bundle);
  TrainedModel model{.classes = bundle.texts("classes"),
                     .format = load_format(bundle.section("data")),
                     .statistics = DataStatistics::load(bundle.section("data")),
                     .reject_rate = bundle.number("reject_rate"),
                     .noise_rule = {bundle.flag("rejects_noise")},
                     .version = bundle.text("origin/version"),
                     .data_hash = bundle.count("origin/data_hash")};
  const size_t classes = model.classes.size();
  require(classes >= 1 && classes <= kMaxClasses, "it has {} classes", classes);
  require(model.reject_rate >= 0 && model.reject_rate < 1, "it has a reject rate of {}", model.reject_rate);
  if (bundle.has("empty_class")) model.noise_rule.empty_class = bundle.count("empty_class", 0, classes - 1);
  if (bundle.has("profile_statistics/mean_shape"))
    model.profile_statistics = ProfileStatistics::load(bundle.section("profile_statistics"), model.format.geometry);
  bundle.section("options").options(options_of(model.options));
  model.summary = load_summary(bundle.section("summary"), classes);
  model.references = load_references(bundle.section("references"), classes);
  if (bundle.has("calibration")) model.calibration = Calibration::load(bundle.section("calibration"));
  model.any_recognizer =
      load_recognizer(bundle.section("recognizer"), {model.format.geometry, classes, model.references.size()});
  require(model.can_reject() || model.separates_targets(), "it has no calibration");
  model.list_parts();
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
