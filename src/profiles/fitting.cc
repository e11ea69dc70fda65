#include "profiles/fitting.h"

#include <map>
#include <ranges>

#include "calibration/blocks.h"
#include "core/error.h"
#include "core/statistics.h"

namespace hrrp {

void Fitting::require_threshold(size_t held_rows) const {
  if (needs_threshold) require_enough_scores(held_rows, options.rate());
}

void Fitting::require_classes() const {
  require(data.labels.names().size() > 1,
          "this method needs two or more classes, and every row is of the class \"{}\"; the default recipe takes one",
          data.labels.names()[0]);
}

void FittedRecognizer::calibrate(std::span<const Assessment> results, std::span<const size_t> labels,
                                 std::span<const size_t> blocks, const HoldOut& hold_out, double rate) {
  calibration = {.blocks = renumbered(blocks)};
  std::map<size_t, size_t> class_rows;
  size_t right = 0;
  for (size_t i = 0; i < results.size(); ++i) {
    calibration.scores.push_back(results[i].score);
    right += results[i].nearest == labels[i] ? 1 : 0;
    ++class_rows[labels[i]];
    held_labels.push_back(labels[i]);
    held_choices.push_back(results[i].nearest);
  }
  const auto [lowest, highest] = reject_rate_interval({calibration.scores, labels, blocks}, rate);
  summary.threshold_source =
      hold_out.by_recordings ? ThresholdSource::held_out_recordings : ThresholdSource::held_out_blocks;
  summary.figures["calibration_rows"] = static_cast<double>(results.size());
  summary.figures["calibration_blocks"] = static_cast<double>(std::ranges::max(calibration.blocks) + 1);
  if (hold_out.by_recordings && hold_out.has_blocks) summary.figures["also_in_blocks"] = 1;
  summary.figures["held_out_accuracy"] = share(right, results.size());
  summary.figures["chance_accuracy"] = share(std::ranges::max(class_rows | std::views::values), results.size());
  summary.figures["reject_rate_low"] = lowest;
  summary.figures["reject_rate_high"] = highest;
  if (!has_enough_scores(results.size(), rate)) use_published_rule();
}

void FittedRecognizer::use_published_rule() {
  calibration.rule = Calibration::Rule::boundary;
  summary.threshold_source = ThresholdSource::training_rows;
  for (const char* name : {"held_out_accuracy", "chance_accuracy", "reject_rate_low", "reject_rate_high"})
    summary.figures.erase(name);
}

}  // namespace hrrp
