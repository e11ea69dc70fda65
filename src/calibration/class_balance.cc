#include "calibration/class_balance.h"

#include <algorithm>
#include <map>

#include "core/statistics.h"
#include "data/labels.h"

namespace hrrp {
namespace {

// On measured data, the AUROC holds up to about a half.
constexpr double kLiftForAll = 0.3;
// A tail's quantile is taken from the scores themselves when it has this many above it, and else from their spread.
constexpr double kFewestInTail = 5;

// The mean of each block.
std::vector<double> block_means(std::span<const double> values, std::span<const size_t> blocks) {
  std::map<size_t, std::pair<double, double>> sums;
  for (size_t i = 0; i < values.size(); ++i) {
    sums[blocks[i]].first += values[i];
    ++sums[blocks[i]].second;
  }
  std::vector<double> means;
  for (const auto& [block, sum] : sums) means.push_back(sum.first / sum.second);
  return means;
}

// Of the mean of the values, which are independent.
double squared_error(std::span<const double> values) {
  return square(standard_deviation(values)) / static_cast<double>(std::max<size_t>(values.size(), 2) - 1);
}

// The mean and the spread of n scores are uncertain themselves, so a new score lies farther out: about Student's t.
double widening(size_t count) {
  const auto n = static_cast<double>(count);
  return std::sqrt((n + 1) / (n - 1)) * (1 + 1 / (n - 1));
}

}  // namespace

std::vector<ClassLift> balance_classes(const HeldOutScores& held, std::span<const double> ceilings, double rate) {
  const size_t classes = ceilings.size();
  const std::vector<double> all(held.scores.begin(), held.scores.end());
  const std::vector<size_t> all_blocks(held.blocks.begin(), held.blocks.end());
  const double pooled = quantile(all, 1 - rate);
  const double pooled_spread = standard_deviation(all) + 1e-12;
  const double in_spreads = std::max((pooled - mean(all)) / pooled_spread, 1.0);
  std::vector<ClassLift> lifts(classes, {.start = quantile(all, 0.75), .end = pooled});
  for (size_t c = 0; const std::vector<size_t>& rows : rows_by_code(held.labels, classes)) {
    const double ceiling = std::max(ceilings[c], pooled);
    ClassLift& lift = lifts[c++];
    if (rows.size() < 3) continue;
    const std::vector<double> own = gather(all, rows);
    const std::vector<double> means = block_means(own, gather(all_blocks, rows));
    const double threshold = rate * static_cast<double>(own.size()) >= kFewestInTail
                                 ? quantile(own, 1 - rate)
                                 : mean(own) + in_spreads * standard_deviation(own) * widening(own.size());
    // The variance of mean + z spread is 1 + z^2 / 2 times that of the mean.
    const double error = (1 + square(in_spreads) / 2) * (squared_error(means) + squared_error(own) +
                                                         square(pooled_spread / static_cast<double>(means.size())));
    const double trust = square(threshold - pooled) / (square(threshold - pooled) + error);
    lift.end = std::min(std::lerp(pooled, threshold, trust), ceiling);
    lift.start = std::min(std::lerp(lift.start, quantile(own, 0.75), trust), lift.end);
  }
  const double highest = std::ranges::max(lifts, {}, &ClassLift::end).end;
  for (ClassLift& lift : lifts) {
    lift.always = kLiftForAll * (highest - lift.end);
    lift.in_tail = highest - lift.end - lift.always;
  }
  return lifts;
}

// Wilson's interval, for as many independent rows as would give the blocks' rates their spread.
std::pair<double, double> reject_rate_interval(const HeldOutScores& held, double rate) {
  constexpr double kDeviations = 1.645;
  const double threshold = quantile(std::vector(held.scores.begin(), held.scores.end()), 1 - rate);
  std::vector<double> rejected;
  for (const double score : held.scores) rejected.push_back(score > threshold ? 1 : 0);
  const double rows = std::min(rate * (1 - rate) / (squared_error(block_means(rejected, held.blocks)) + 1e-30),
                               static_cast<double>(rejected.size()));
  const double pull = square(kDeviations) / rows;
  const double half = std::sqrt(pull * (rate * (1 - rate) + pull / 4));
  return {(rate + pull / 2 - half) / (1 + pull), (rate + pull / 2 + half) / (1 + pull)};
}

}  // namespace hrrp
