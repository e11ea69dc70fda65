#include "training/training.h"

#include "core/error.h"
#include "core/statistics.h"
#include "core/text.h"
#include "data/diagnosis.h"
#include "data/selection.h"
#include "profiles/outlier_classifier_part.h"
#include "scenes/unmixing_training.h"
#include "training/assembly.h"

namespace hrrp {
namespace {

constexpr size_t kSpacingProbes = 256;

double spacing_of(const Dataset& data, const Recognizer& recognizer, const std::vector<size_t>& reference_rows) {
  const std::vector<size_t> probes = evenly_spaced(all_rows(data.rows()), kSpacingProbes);
  std::vector<float> distances;
  for (const Assessment& result : recognizer.assess_rows(data.profiles(), probes, {reference_rows, probes}))
    distances.push_back(result.neighbors[0].distance);
  return std::min(median(distances), std::numeric_limits<float>::max());
}

template <class Fitted>
void take_over(Fitted fitted, TrainedModel& model) {
  model.any_recognizer = std::move(fitted.recognizer);
  model.calibration = std::move(fitted.calibration);
  model.summary = std::move(fitted.summary);
}

}  // namespace

size_t default_epochs(const Dataset& data) { return data.is_monopulse() ? kUnmixingEpochs : suitable_epochs(data); }

TrainedModel train(Dataset data, const Options& options, Monitor& monitor, NetworkCache* cache, Threshold threshold) {
  options.validate();
  keep_training_rows(data, {options.known, options.unknown}, monitor);
  if (const std::optional<std::string> doubt = doubt_about_values(data)) monitor.warn(*doubt);
  require_even_edges(data);

  TrainedModel model{.options = options,
                     .classes = data.labels.names(),
                     .format = data.format,
                     .statistics = DataStatistics::of(data),
                     .reject_rate = options.rate(),
                     .version = HRRP_VERSION,
                     .data_hash = data.hash()};
  // Names that are not all numbers are text, whichever interface gave them.
  const auto is_number = [](const std::string& name) { return parse_number(name).has_value(); };
  if (model.format.label_type == LabelType::inferred && !std::ranges::all_of(model.classes, is_number))
    model.format.label_type = LabelType::text;
  const Recipe& recipe = recipe_named(options.recipe);
  if (recipe.fit_scenes != nullptr && (data.is_monopulse() || recipe.fit_profiles == nullptr)) {
    require(options.loss.empty() && options.score.empty(),
            "these are monopulse scenes, and --loss and --score would drop their angles; to train on the sum channel "
            "alone, give --profiles sum");
    require(options.ignore.empty(), "--ignore is for one target a profile, and these are monopulse scenes");
    require(model.classes.size() > 1, "scenes need two or more classes, and every row is of the class \"{}\"",
            model.classes[0]);
    take_over(recipe.fit_scenes(data, options, monitor), model);
  } else {
    FittedRecognizer fitted = recipe.fit_profiles({data, options, monitor, cache, threshold == Threshold::required});
    if (fitted.kept_rows) data.keep(*fitted.kept_rows);
    model.classes = data.labels.names();
    if (fitted.recognizer->finds_neighbors()) {
      model.references = origin_of(data, fitted.reference_rows);
      model.references.spacing = spacing_of(data, *fitted.recognizer, fitted.reference_rows);
    }
    warn_of_rejected_classes(fitted, data.labels, options.rate(), monitor);
    model.noise_rule = fitted.noise_rule;
    model.profile_statistics = ProfileStatistics::of(data.amplitudes, data.format.geometry);
    take_over(std::move(fitted), model);
  }
  if (model.references.size() < data.rows()) model.references.hashes = RowHashes::of(data);
  for (const std::vector<size_t>& rows : data.labels.rows_by_code()) model.summary.class_rows.push_back(rows.size());
  model.list_parts();
  warn_if_near_chance(model, monitor);
  return model;
}

}  // namespace hrrp
