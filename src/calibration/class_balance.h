#pragma once

#include <span>
#include <vector>

namespace hrrp {

/// What is added to the scores of one class so that a single threshold rejects the same share of every class.
///
/// A class whose scores are low is lifted to the threshold of the highest class. Lifting all its scores that far would
/// rank its most familiar profiles with strangers. So they get a part of the lift, and the rest comes in between the
/// class's upper quartile and its own threshold.
struct ClassLift {
  double always = 0;
  double start = 0;
  double end = 0;
  double in_tail = 0;

  double applied_to(double score) const {
    return score + always + (score >= end ? in_tail : score > start ? in_tail * (score - start) / (end - start) : 0);
  }
};

/// Held-out scores, with the class and the block of each.
struct HeldOutScores {
  std::span<const double> scores;
  std::span<const std::size_t> labels;
  std::span<const std::size_t> blocks;
};

/// A class's own threshold is shrunk towards the pooled one, by d^2 / (d^2 + se^2) for a difference d with a standard
/// error se. It rises above the pooled one no further than the class's ceiling.
std::vector<ClassLift> balance_classes(const HeldOutScores& held, std::span<const double> ceilings, double rate);

/// The 90% interval of the share of new known profiles above the threshold. It is wide where a few blocks hold most of
/// the rejections.
std::pair<double, double> reject_rate_interval(const HeldOutScores& held, double rate);

}  // namespace hrrp
