#pragma once

#include <span>
#include <vector>

#include "core/statistics.h"
#include "data/dataset.h"
#include "decision/decision.h"

namespace hrrp {

/// What was found in some scenes, against their true targets.
struct SceneTally {
  size_t scenes = 0;
  size_t targets = 0;
  size_t right = 0;          ///< Matched, with the right label; for a stranger that is "unknown".
  size_t right_nearest = 0;  ///< Matched, with the right class before any rejection.
  size_t missed = 0;
  size_t extra = 0;
  size_t right_counts = 0;

  double rate() const { return share(right, targets + extra); }
  double closed_rate() const { return share(right_nearest, targets + extra); }
  double count_accuracy() const { return share(right_counts, scenes); }
};

class SceneOutcomes {
 public:
  /// A data set with labels and no true targets has one target a row, which any place matches.
  SceneOutcomes(const std::vector<std::string>& known_classes, const Dataset& data,
                std::span<const RowPrediction> predictions);

  const std::vector<std::string>& unknown_classes() const { return unknown_.names(); }
  SceneTally tally(std::span<const size_t> rows) const;
  SceneTally tally() const { return tally(all_rows(scenes_.size())); }

 private:
  std::vector<SceneTally> scenes_;
  Labels unknown_;
};

}  // namespace hrrp
