#include "model/description.h"

#include <fmt/ranges.h>

#include "core/statistics.h"
#include "core/text.h"

namespace hrrp {
namespace {

// Parts with less of the weight are not worth a reader's time one by one.
constexpr size_t kDescribedParts = 5;
// A swing is worth a line when it reaches this many times the rate.
constexpr double kNotableSwing = 1.5;

void describe_conditioning(const Conditioning& conditioning, std::vector<std::string>& lines) {
  if (conditioning.live_cells)
    lines.push_back(fmt::format("Only the cells {} are used, since the others are zero padding.",
                                text_of(*conditioning.live_cells)));
  if (conditioning.db_per_unit > 0)
    lines.push_back(
        fmt::format("The values are log video, at {:.2g} dB a unit, and are made linear.", conditioning.db_per_unit));
  if (!conditioning.background.empty()) lines.emplace_back("A leak or background that all profiles share is removed.");
  if (conditioning.fills_blanks) lines.emplace_back("Runs of zeros are taken as blanked cells, and filled with noise.");
}

void describe_cues(Cues cues, std::vector<std::string>& lines) {
  lines.emplace_back(
      cues.level ? "It relies on the level: keep the gain and the range as in training, or train with --ignore level."
                 : "It is blind to the level, so the gain may change.");
  if (cues.phase)
    lines.emplace_back(
        "It relies on the phase: keep the sensor and its channels as in training, or train with --ignore phase.");
  if (cues.position)
    lines.emplace_back(
        "It relies on the echo's position: keep the range and the gate as in training, or train with --ignore "
        "position.");
}

std::vector<std::string> describe_parts(const Recognizer& recognizer, const Summary& summary) {
  std::vector<std::string> lines;
  describe_conditioning(recognizer.conditioning(), lines);
  lines.push_back(fmt::format("Profiles are {}.", recognizer.preprocessor().steps().describe()));
  std::vector<std::string> others;
  for (size_t i = 0; const Ensemble& part : recognizer.parts()) {
    const bool tells_novelty = recognizer.combiner().parts[i++].novelty.weight > 0;
    if (tells_novelty || recognizer.parts().size() <= kDescribedParts) {
      lines.push_back(fmt::format("It uses {}.", part.members.front()->describe()));
    } else {
      others.push_back(part.kind->name);
    }
  }
  if (!others.empty())
    lines.push_back(
        fmt::format("These parts only help to name the class, and not to reject: {}.", listed(others, others.size())));
  describe_cues(recognizer.cues(), lines);
  if (summary.count("epochs") > 0)
    lines.push_back(fmt::format("Training took {}.", counted(summary.count("epochs"), "epoch")));
  // An update may keep these figures from the first training.
  if (summary.figures.contains("auroc_left_out") && summary.updates.empty()) {
    lines.push_back(fmt::format(
        "On held-out rows, the nearest profiles have an AUROC of {:.3f} against synthetic outliers, and {:.3f} against "
        "each class left out in turn.",
        summary.figure("auroc_outliers"), summary.figure("auroc_left_out")));
  }
  return lines;
}

std::string describe_update(Update update) {
  std::ranges::sort(update.new_classes, natural_less);
  std::ranges::sort(update.forgotten_classes, natural_less);
  std::vector<std::string> changes;
  if (update.new_rows > 0) changes.push_back(fmt::format("added {}", counted(update.new_rows, "row")));
  if (!update.new_classes.empty()) changes.push_back(fmt::format("learned {}", listed(update.new_classes)));
  if (!update.forgotten_classes.empty()) changes.push_back(fmt::format("forgot {}", listed(update.forgotten_classes)));
  return fmt::format("An update {}.", fmt::join(changes, ", and "));
}

void describe_updates(const TrainedModel& model, std::vector<std::string>& lines) {
  size_t changed_classes = 0;
  size_t new_rows = 0;
  bool has_forgotten = false;
  for (const Update& update : model.summary.updates) {
    lines.push_back(describe_update(update));
    changed_classes += update.new_classes.size() + update.forgotten_classes.size();
    new_rows += update.new_rows;
    has_forgotten = has_forgotten || !update.forgotten_classes.empty();
  }
  if (model.summary.updates.empty()) return;
  const bool has_networks = std::ranges::any_of(
      model.recognizer().parts(), [](const Ensemble& part) { return part.kind->traits.stage == Stage::networks; });
  if (has_forgotten) {
    lines.emplace_back(
        has_networks
            ? "No profile of a forgotten class is stored, but the networks were trained on them, and stay."
            : "No profile of a forgotten class is stored. The choice of conditioning, and this summary's names, stay.");
  }
  const size_t rows = std::accumulate(model.summary.class_rows.begin(), model.summary.class_rows.end(), size_t{0});
  if (has_networks && (2 * changed_classes >= model.classes.size() || 2 * new_rows >= rows))
    lines.emplace_back(
        "Half of its classes or rows have changed since its networks were trained, so training again is better.");
}

std::string describe_hold_out(const TrainedModel& model, std::string_view units) {
  const Summary& summary = model.summary;
  std::string text =
      fmt::format("The threshold comes from {}, held out in {}; {:.1f}% of them got the right class.",
                  counted(summary.count("calibration_rows"), "row"), units, 100 * summary.figure("held_out_accuracy"));
  if (summary.figure("reject_rate_high") >= kNotableSwing * model.reject_rate) {
    text += fmt::format(" From so few, the share of known profiles that it rejects may swing from {:.1f}% to {:.1f}%.",
                        100 * summary.figure("reject_rate_low"), 100 * summary.figure("reject_rate_high"));
  }
  return text;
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
      return describe_hold_out(model, counted(summary.count("calibration_blocks"), "block") + " of similar rows");
    case ThresholdSource::held_out_recordings:
      return describe_hold_out(
          model, summary.figures.contains("also_in_blocks")
                     ? with_commas(summary.count("calibration_blocks")) + " whole recordings or blocks of similar rows"
                     : counted(summary.count("calibration_blocks"), "whole recording"));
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
  if (!model.separates_targets()) describe_updates(model, lines);
  if (model.can_reject()) lines.push_back(describe_threshold(model));
  return lines;
}

}  // namespace hrrp
