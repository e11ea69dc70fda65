#pragma once

#include <span>
#include <vector>

#include "core/matrix.h"

namespace hrrp {

/// Weights for several kinds of class evidence, as logits = sum_p w_p e_p with every w_p at least 0.
struct Stack {
  std::vector<double> weights;
  std::vector<double> shares;  ///< Of each kind in the logits' spread.
  double log_loss = 0;         ///< The mean over the rows.

  /// Minimises log_loss + ridge |w s|^2 / 2, where s_p is the spread of e_p over the classes of a row. A kind with a
  /// prior p has the ridge of p^2 kinds together. Each evidence is rows x classes.
  static Stack fit(std::span<const ConstView> evidence, std::span<const size_t> labels, double ridge,
                   std::span<const double> priors = {});
};

}  // namespace hrrp
