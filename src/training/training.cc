#include "training/training.h"

#include <algorithm>
#include <array>

#include "core/statistics.h"
#include "core/table.h"
#include "core/text.h"
#include "data/diagnosis.h"
#include "profiles/default_training.h"
#include "profiles/nearest_profiles_part.h"
#include "profiles/network_score_part.h"
#include "profiles/outlier_classifier_part.h"
#include "scenes/segment_recognizer.h"
#include "scenes/unmixing_recognizer.h"
#include "scenes/unmixing_training.h"
#include "signal/echo.h"

namespace hrrp {
namespace {

// Paths from the folder that all the files share, so that a model says nothing of the machine it was trained on.
std::vector<std::string> relative_names(const std::vector<std::string>& files) {
  if (files.empty()) return {""};
  std::vector<Path> paths;
  for (const std::string& file : files) paths.push_back(std::filesystem::absolute(file).lexically_normal());
  Path shared = paths.front().parent_path();
  for (const Path& path : paths) {
    while (*path.lexically_relative(shared).begin() == "..") shared = shared.parent_path();
  }
  std::vector<std::string> names;
  for (const Path& path : paths) names.push_back(path.lexically_relative(shared).string());
  return names;
}

// Warns of classes that are only noise, and returns whether the others never look like it.
bool check_for_noise(const Dataset& data, Monitor& monitor) {
  std::vector<std::string> noise_classes;
  double worst_other = 0;
  Preprocessor::Scratch scratch;
  for (const std::vector<size_t>& rows : data.labels.rows_by_code()) {
    std::vector<double> only_noise;
    for (const size_t row : evenly_spaced(rows, 256))
      only_noise.push_back(is_only_noise(data.amplitudes[row], scratch) ? 1 : 0);
    if (mean(only_noise) > 0.8) {
      noise_classes.push_back(data.labels.name_at(rows.front()));
    } else {
      worst_other = std::max(worst_other, mean(only_noise));
    }
  }
  if (!noise_classes.empty()) {
    monitor.warn(fmt::format("these classes look like noise only, with no echo: {}", listed(noise_classes)));
  }
  return worst_other < 0.05 && 2 * noise_classes.size() <= data.labels.names().size();
}

template <auto Fit>
void single_target(Dataset& data, const Options& options, Monitor& monitor, TrainedModel& model) {
  model.rejects_noise = check_for_noise(data, monitor);
  const Probes probes(data);
  FittedRecognizer fitted = Fit(data, options, monitor);
  model.references = origin_of(data, probes, *fitted.recognizer, fitted.reference_rows);
  model.recognizer = std::move(fitted.recognizer);
  model.calibration = std::move(fitted.calibration);
  model.findings = std::move(fitted.findings);
}

template <FittedSceneRecognizer (*Fit)(const Dataset&, const Options&, Monitor&)>
void several_targets(Dataset& data, const Options& options, Monitor& monitor, TrainedModel& model) {
  FittedSceneRecognizer fitted = Fit(data, options, monitor);
  model.scene_recognizer = std::move(fitted.recognizer);
  model.calibration = std::move(fitted.calibration);
  model.findings = std::move(fitted.findings);
}

void automatic(Dataset& data, const Options& options, Monitor& monitor, TrainedModel& model) {
  if (data.is_monopulse() && uses_angles(options)) return several_targets<fit_unmixing>(data, options, monitor, model);
  const bool names_a_part = !options.loss.empty() || !options.score.empty();
  (names_a_part ? single_target<fit_calibrated_network> : single_target<fit_two_view>)(data, options, monitor, model);
}

struct Recipe {
  std::string_view name;
  void (*fit)(Dataset&, const Options&, Monitor&, TrainedModel&);
};

std::vector<Recipe> all_recipes() {
  std::vector<Recipe> recipes{{"auto", automatic}, {"boundary", single_target<fit_published>}};
  for (const Segmenter& segmenter : segmenters())
    recipes.push_back({segmenter.name, several_targets<fit_segment_recognizer>});
  return recipes;
}

struct RecognizerKind {
  std::string_view name;
  void (*load)(const BundleReader&, TrainedModel&);
};

template <class Kind>
constexpr RecognizerKind recognizer_kind() {
  return {Kind::kKind, [](const BundleReader& bundle, TrainedModel& model) {
            model.recognizer = std::make_shared<Kind>(
                bundle, RecognizerSizes{model.format.geometry, model.classes.size(), model.references.size()});
          }};
}

template <class Kind>
constexpr RecognizerKind scene_recognizer_kind() {
  return {Kind::kKind, [](const BundleReader& bundle, TrainedModel& model) {
            model.scene_recognizer = std::make_shared<Kind>(bundle, model.classes.size());
          }};
}

constexpr std::array kRecognizerKinds{recognizer_kind<NetworkRecognizer>(), recognizer_kind<TwoViewRecognizer>(),
                                      scene_recognizer_kind<SegmentRecognizer>(),
                                      scene_recognizer_kind<UnmixingRecognizer>()};

}  // namespace

std::vector<std::string> recipe_names() { return names_in(all_recipes()); }

bool uses_angles(const Options& options) {
  return options.recipe != "boundary" && options.loss.empty() && options.score.empty();
}

TrainedModel blank_model(const Dataset& data, const Options& options) {
  TrainedModel model{.recipe = options.recipe,
                     .classes = data.labels.names(),
                     .format = data.format,
                     .statistics = DataStatistics::of(data),
                     .reject_rate = options.rate(),
                     .version = HRRP_VERSION,
                     .options = options.text(),
                     .data_hash = data.hash()};
  for (const std::vector<size_t>& rows : data.labels.rows_by_code()) model.class_rows.push_back(rows.size());
  return model;
}

Probes::Probes(const Dataset& data)
    : rows(evenly_spaced(all_rows(data.rows()), 512)), amplitudes(gather(data.amplitudes, rows)) {}

ReferenceOrigin origin_of(const Dataset& data, const Probes& probes, const Recognizer& recognizer,
                          const std::vector<size_t>& reference_rows) {
  if (!recognizer.finds_neighbors()) return {};
  ReferenceOrigin references{relative_names(data.files.names()), gather(data.files.codes(), reference_rows),
                             gather(data.file_rows, reference_rows), gather(data.labels.codes(), reference_rows)};
  std::ranges::replace(references.files, Labels::kMissing, size_t{0});

  std::vector<float> distances;
  for (const Assessment& result :
       recognizer.assess_rows(probes.amplitudes, all_rows(probes.rows.size()), {reference_rows, probes.rows})) {
    distances.push_back(result.neighbors[0].distance);
  }
  references.spacing = median(distances);
  references.groups = ReferenceOrigin::hashes_of(data.groups);
  return references;
}

size_t default_epochs(const Dataset& data) {
  return data.is_monopulse() ? kUnmixingEpochs : suitable_epochs(data.rows());
}

TrainedModel train(Dataset data, const Options& options, Monitor& monitor) {
  options.validate();
  keep_training_rows(data, options.classes, monitor);
  if (const std::optional<std::string> doubt = doubt_about_values(data)) monitor.warn(*doubt);
  require_even_edges(data);
  TrainedModel model = blank_model(data, options);
  find_named(all_recipes(), options.recipe, "recipe").fit(data, options, monitor, model);
  if (model.references.size() == 0) model.references.hashes = RowHashes::of(data);
  return model;
}

void save_recognizer(const TrainedModel& model, const BundleWriter& bundle) {
  const auto save = [&](const auto& recognizer) {
    bundle.text("kind", recognizer.kind());
    recognizer.save(bundle);
  };
  if (model.recognizer) save(*model.recognizer);
  if (model.scene_recognizer) save(*model.scene_recognizer);
}

void load_recognizer(const BundleReader& bundle, TrainedModel& model) {
  find_named(kRecognizerKinds, bundle.text("kind"), "detector").load(bundle, model);
}

}  // namespace hrrp
