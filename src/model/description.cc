#include "model/description.h"

#include <fmt/format.h>

#include "core/statistics.h"
#include "core/text.h"

namespace hrrp {
namespace {

std::vector<std::string> describe_parts(const Recognizer& recognizer, const Summary& summary) {
  std::vector<std::string> lines{fmt::format("Profiles are {}.", recognizer.preprocessor().steps().describe())};
  for (const Ensemble& part : recognizer.parts())
    lines.push_back(fmt::format("It uses {}.", part.members.front()->describe()));
  if (summary.count("epochs") > 0)
    lines.push_back(fmt::format("Training took {}.", counted(summary.count("epochs"), "epoch")));
  if (summary.figures.contains("auroc_outliers")) {
    lines.push_back(fmt::format(
        "On held-out rows, the nearest profiles have an AUROC of {:.3f} against synthetic outliers, and {:.3f} against "
        "each class left out in turn.",
        summary.figure("auroc_outliers"), summary.figure("auroc_left_out")));
  }
  return lines;
}

}  // namespace

std::string describe_threshold(const TrainedModel& model) {
  const Summary& summary = model.summary;
  const size_t rows = summary.count("calibration_rows");
  const size_t scores = model.calibration.scores.size();
  switch (summary.threshold_source) {
    case ThresholdSource::none:
      break;
    case ThresholdSource::training_rows:
      return fmt::format(
          "The threshold is the lowest of {}. These are training rows, so it rejects more of a new recording.",
          counted(round_to_size(model.reject_rate * static_cast<double>(scores)), "boundary point"));
    case ThresholdSource::held_out_blocks:
      return fmt::format(
          "The threshold comes from {}, held out in {} of similar rows; {:.1f}% of them got the right class.",
          counted(rows, "row"), counted(summary.count("calibration_blocks"), "block"),
          100 * summary.figure("held_out_accuracy"));
    case ThresholdSource::held_out_mixtures:
      return fmt::format("The threshold comes from {} in mixtures of {}.", counted(scores, "target"),
                         counted(rows, "held-out row"));
    case ThresholdSource::new_rows:
      return fmt::format("The threshold was reset from {}.",
                         counted(scores, model.separates_targets() ? "new known target" : "new known profile"));
    case ThresholdSource::new_mixtures:
      return fmt::format("The threshold was reset from mixtures of {}.", counted(rows, "new single target"));
  }
  return "";
}

std::vector<std::string> describe_training(const TrainedModel& model) {
  std::vector<std::string> lines = model.separates_targets()
                                       ? model.scene_recognizer().describe(model.summary, model.format.grid.cell_m)
                                       : describe_parts(model.recognizer(), model.summary);
  if (model.can_reject()) lines.push_back(describe_threshold(model));
  return lines;
}

}  // namespace hrrp
