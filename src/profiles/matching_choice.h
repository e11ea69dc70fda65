#pragma once

#include <optional>
#include <string>

#include "calibration/blocks.h"
#include "core/monitor.h"
#include "signal/preprocessing.h"

namespace hrrp {

/// How profiles are prepared and compared.
struct Matching {
  Preprocessing preprocessing;
  size_t shifts = 0;
  size_t k = 1;
  /// AUROC of held-out rows against made-up unknowns, and against each known class left out in turn.
  double against_outliers = 0;
  double against_left_out = 0;
};

/// Tries candidates on a sample of the training data, and keeps the one with the largest sum of the two AUROCs.
/// `k` is chosen too unless it is given.
Matching choose_matching(const Dataset& data, const Blocks& blocks, bool noise_floor, std::optional<size_t> k,
                         Random random, Monitor& monitor);

}  // namespace hrrp
