#include "training/assembly.h"

#include <fmt/format.h>
#include <algorithm>

#include "core/output_file.h"
#include "core/statistics.h"

namespace hrrp {
namespace {

// Of the way from chance to perfect.
constexpr double kNearChance = 0.15;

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

}  // namespace

ReferenceOrigin origin_of(const Dataset& data, std::span<const size_t> rows) {
  ReferenceOrigin origin{relative_names(data.files.names()), gather(data.files.codes(), rows),
                         gather(data.file_rows, rows), gather(data.labels.codes(), rows)};
  std::ranges::replace(origin.files, Labels::kMissing, size_t{0});
  origin.groups = ReferenceOrigin::hashes_of(data.groups);
  return origin;
}

void warn_of_rejected_classes(const FittedRecognizer& fitted, const Labels& labels, double rate, Monitor& monitor) {
  constexpr double kNotableExcess = 0.25;
  constexpr size_t kFewestTellingRows = 8;
  if (fitted.held_labels.empty()) return;
  const double threshold = Thresholds(fitted.calibration, rate).threshold();
  for (const std::vector<size_t>& rows : rows_by_code(fitted.held_labels, labels.names().size())) {
    const auto rejected =
        std::ranges::count_if(rows, [&](size_t row) { return fitted.calibration.scores[row] > threshold; });
    const double own = share(static_cast<size_t>(rejected), rows.size());
    if (rows.size() < kFewestTellingRows || own < rate + kNotableExcess) continue;
    monitor.warn(
        fmt::format(R"({:.0f}% of the held-out rows of the class "{}" are rejected; more rows of it would lower that)",
                    100 * own, labels.names()[fitted.held_labels[rows[0]]]));
  }
}

void warn_if_near_chance(const TrainedModel& model, Monitor& monitor) {
  const Summary& summary = model.summary;
  if (model.classes.size() < 2 || !summary.figures.contains("chance_accuracy")) return;
  const double chance = summary.figure("chance_accuracy");
  const double standard_error = std::sqrt(chance * (1 - chance) / summary.figure("calibration_rows"));
  const double accuracy = summary.figure("held_out_accuracy");
  if (accuracy >= std::min(chance + std::max(kNearChance * (1 - chance), 3 * standard_error), (1 + chance) / 2)) return;
  monitor.warn(
      fmt::format("the model is near chance: {:.0f}% of held-out rows got the right class, and naming the largest "
                  "class gives {:.0f}%. "
                  "Check the labels, the gate and the options for reading",
                  100 * accuracy, 100 * chance));
}

}  // namespace hrrp
