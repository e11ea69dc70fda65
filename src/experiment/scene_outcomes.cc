#include "experiment/scene_outcomes.h"

#include <algorithm>

#include "core/error.h"
#include "metrics/matching.h"

namespace hrrp {

SceneOutcomes::SceneOutcomes(const std::vector<std::string>& known_classes, const Dataset& data,
                             std::span<const RowPrediction> predictions)
    : scenes_(data.rows()) {
  require(data.has_true_targets || data.labels.any(),
          "the scenes have no true targets (target_row, target_label, target_box) or labels");
  for (size_t row = 0; row < data.rows(); ++row) {
    const auto listed = std::ranges::equal_range(data.true_targets, row, {}, &TrueTarget::row);
    std::vector<TrueTarget> truth(listed.begin(), listed.end());
    if (!data.has_true_targets) {
      if (data.labels.name_at(row).empty()) continue;
      truth.push_back({row, data.labels.name_at(row), 0, 0, HUGE_VAL, HUGE_VAL});
    }
    const auto lines = std::ranges::equal_range(predictions, row, {}, &RowPrediction::row);
    std::vector<metrics::Position> positions;
    for (const RowPrediction& line : lines) {
      if (line.is_scored())
        positions.push_back(data.has_true_targets ? metrics::Position{line.range_m, line.cross_range_m}
                                                  : metrics::Position{0, 0});
    }
    const std::vector<std::pair<size_t, size_t>> pairs = metrics::match_targets(truth, positions);
    SceneTally& tally = scenes_[row] = {.scenes = 1,
                                        .targets = truth.size(),
                                        .missed = truth.size() - pairs.size(),
                                        .extra = positions.size() - pairs.size(),
                                        .right_counts = truth.size() == positions.size() ? 1U : 0U};
    const auto is_known = [&](const TrueTarget& target) { return std::ranges::count(known_classes, target.label) > 0; };
    for (const auto& [i, j] : pairs) {
      const RowPrediction& found = lines[static_cast<std::ptrdiff_t>(j)];
      const bool same_class = known_classes[found.nearest] == truth[i].label;
      tally.right_nearest += same_class ? 1 : 0;
      tally.right += (found.verdict == Verdict::unknown ? !is_known(truth[i]) : same_class) ? 1 : 0;
    }
    for (const TrueTarget& target : truth) {
      if (!is_known(target)) unknown_.push_back(target.label);
    }
  }
}

SceneTally SceneOutcomes::tally(std::span<const size_t> rows) const {
  SceneTally total;
  for (const auto count : {&SceneTally::scenes, &SceneTally::targets, &SceneTally::right, &SceneTally::right_nearest,
                           &SceneTally::missed, &SceneTally::extra, &SceneTally::right_counts}) {
    for (const size_t row : rows) total.*count += scenes_[row].*count;
  }
  return total;
}

}  // namespace hrrp
