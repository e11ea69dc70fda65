#pragma once

#include <optional>
#include <string>

#include "core/monitor.h"
#include "core/random.h"
#include "data/dataset.h"
#include "signal/preprocessing.h"

namespace hrrp {

/// How profiles are prepared and compared.
struct Matching {
  Preprocessing preprocessing;
  size_t shifts = 0;
  size_t k = 1;
  /// AUROC of held-out rows against synthetic outliers, and against each known class left out in turn.
  double against_outliers = 0;
  double against_left_out = 0;
};

struct MatchingLimits {
  bool noise_floor = false;
  bool must_align = false;
  std::optional<size_t> k;  ///< Chosen unless it is given.
};

/// Tries candidates on a sample of the training data, and keeps the one with the largest sum of the two AUROCs. A row
/// is never matched with its own block.
Matching choose_matching(const Dataset& data, const std::vector<size_t>& blocks, const MatchingLimits& limits,
                         Random random, Monitor& monitor);

/// 1 - the AUROC against each class left out, for plain amplitudes, aligned or not.
double left_out_shortfall(const Dataset& data, Monitor& monitor);

}  // namespace hrrp
