#include "training/training.h"

#include "core/error.h"
#include "core/statistics.h"
#include "core/text.h"
#include "data/diagnosis.h"
#include "data/selection.h"
#include "profiles/outlier_classifier_part.h"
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

ReferenceOrigin origin_of(const Dataset& data, const Recognizer& recognizer,
                          const std::vector<size_t>& reference_rows) {
  if (!recognizer.finds_neighbors()) return {};
  ReferenceOrigin origin{relative_names(data.files.names()), gather(data.files.codes(), reference_rows),
                         gather(data.file_rows, reference_rows), gather(data.labels.codes(), reference_rows)};
  std::ranges::replace(origin.files, Labels::kMissing, size_t{0});

  const std::vector<size_t> probes = evenly_spaced(all_rows(data.rows()), 512);
  std::vector<float> distances;
  for (const Assessment& result : recognizer.assess_rows(data.profiles(), probes, {reference_rows, probes}))
    distances.push_back(result.neighbors[0].distance);
  origin.spacing = median(distances);
  origin.groups = ReferenceOrigin::hashes_of(data.groups);
  return origin;
}

template <class Fitted>
void take_over(Fitted fitted, TrainedModel& model) {
  model.any_recognizer = std::move(fitted.recognizer);
  model.calibration = std::move(fitted.calibration);
  model.summary = std::move(fitted.summary);
}

}  // namespace

size_t default_epochs(const Dataset& data) {
  return data.is_monopulse() ? kUnmixingEpochs : suitable_epochs(data.rows());
}

TrainedModel train(Dataset data, const Options& options, Monitor& monitor, NetworkCache* cache) {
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
  const Recipe& recipe = recipe_named(options.recipe);
  if (recipe.fit_scenes != nullptr && (data.is_monopulse() || recipe.fit_profiles == nullptr)) {
    require(options.loss.empty() && options.score.empty(),
            "these are monopulse scenes, and --loss and --score would drop their angles; to train on the sum channel "
            "alone, give --profiles sum");
    take_over(recipe.fit_scenes(data, options, monitor), model);
  } else {
    model.rejects_noise = check_for_noise(data, monitor);
    FittedRecognizer fitted = recipe.fit_profiles({data, options, monitor, cache});
    model.references = origin_of(data, *fitted.recognizer, fitted.reference_rows);
    take_over(std::move(fitted), model);
  }
  if (model.references.size() == 0) model.references.hashes = RowHashes::of(data);
  for (const std::vector<size_t>& rows : data.labels.rows_by_code()) model.summary.class_rows.push_back(rows.size());
  model.list_parts();
  return model;
}

}  // namespace hrrp
