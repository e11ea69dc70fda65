#include "profiles/fitting.h"

#include "calibration/blocks.h"
#include "core/statistics.h"

namespace hrrp {

void FittedRecognizer::calibrate(std::span<const Assessment> results, std::span<const size_t> labels,
                                 std::span<const size_t> blocks) {
  calibration = {.blocks = renumbered(blocks)};
  size_t right = 0;
  for (size_t i = 0; i < results.size(); ++i) {
    calibration.scores.push_back(results[i].score);
    right += results[i].nearest == labels[i] ? 1 : 0;
  }
  summary.threshold_source = ThresholdSource::held_out_blocks;
  summary.figures["calibration_rows"] = static_cast<double>(results.size());
  summary.figures["calibration_blocks"] = static_cast<double>(std::ranges::max(calibration.blocks) + 1);
  summary.figures["held_out_accuracy"] = share(right, results.size());
}

}  // namespace hrrp
