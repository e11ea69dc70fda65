#include "calibration/calibration.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/statistics.h"
#include "data/labels.h"

namespace hrrp {
namespace {

// The slack keeps a product such as 0.1 x 20 from falling just short of 2.
size_t conformal_rank(size_t scores, double rate) {
  return static_cast<size_t>(rate * static_cast<double>(scores + 1) + 1e-9);
}

double threshold_of(const std::vector<double>& sorted, Calibration::Rule rule, double rate) {
  const size_t rank = rule == Calibration::Rule::conformal ? conformal_rank(sorted.size(), rate)
                                                           : round_to_size(rate * static_cast<double>(sorted.size()));
  return sorted[sorted.size() - std::clamp<size_t>(rank, 1, sorted.size())];
}

}  // namespace

void Calibration::save(const BundleWriter& bundle) const {
  bundle.flag("conformal", rule == Rule::conformal);
  bundle.numbers("scores", scores);
  bundle.indices("blocks", blocks);
}

Calibration Calibration::load(const BundleReader& bundle) {
  Calibration calibration{bundle.flag("conformal") ? Rule::conformal : Rule::boundary, bundle.numbers("scores")};
  const size_t count = calibration.scores.size();
  require(count > 0, "it has no calibration scores");
  calibration.blocks = bundle.indices("blocks", count, count);
  return calibration;
}

void require_rate(double rate) {
  require(rate > 0 && rate < 1, "a reject rate is a share between 0 and 1, such as 0.05, and not {}", rate);
}

bool has_enough_scores(size_t scores, double rate) { return conformal_rank(scores, rate) >= 1; }

void require_enough_scores(size_t scores, double rate) {
  require_rate(rate);
  require(scores > 0, "there is no known profile to set a threshold from");
  require(has_enough_scores(scores, rate),
          "a reject rate of {} needs at least {} held-out known profiles, and there are {}; give more data, or a "
          "--reject-rate of {:.2g} or more",
          rate, std::ceil(1 / rate - 1 - 1e-9), scores, 1.05 / static_cast<double>(scores + 1));
}

// A window wraps round within its block, and is cut short by a block that is shorter. Such means vary more than
// those of full windows, so the error is towards rejecting fewer.
Thresholds::Thresholds(const Calibration& calibration, double rate, size_t dwell) : dwell_(dwell) {
  require(dwell >= 1 && dwell <= kMaxDwell, "a dwell is 1 to {} profiles, and not {}", kMaxDwell, dwell);
  const size_t count = calibration.scores.size();
  if (calibration.rule == Calibration::Rule::conformal) require_enough_scores(count, rate);
  const auto add_level = [&](std::vector<double> means) {
    std::ranges::sort(means);
    const double threshold = threshold_of(means, calibration.rule, rate);
    levels_.push_back({std::move(means), threshold});
  };
  add_level(calibration.scores);
  if (dwell == 1) return;

  const std::vector<std::vector<size_t>> blocks = rows_by_code(calibration.blocks, count);
  const size_t longest = std::ranges::max(blocks, {}, &std::vector<size_t>::size).size();
  const size_t windows = std::max<size_t>(4096, round_to_size(20 / std::max(rate, 1e-6)));
  const std::vector<size_t> starts = evenly_spaced(all_rows(count), windows);
  std::vector<double> means = gather(calibration.scores, starts);
  for (size_t length = 2; length <= std::min(dwell, longest); ++length) {
    for (size_t i = 0; i < starts.size(); ++i) {
      const std::vector<size_t>& block = blocks[calibration.blocks[starts[i]]];
      if (length > block.size()) continue;
      const auto place = static_cast<size_t>(std::ranges::lower_bound(block, starts[i]) - block.begin());
      means[i] +=
          (calibration.scores[block[(place + length - 1) % block.size()]] - means[i]) / static_cast<double>(length);
    }
    add_level(means);
  }
}

double Thresholds::p_value(double score, size_t profiles) const {
  const std::vector<double>& sorted = level(profiles).sorted;
  const auto as_high = static_cast<size_t>(sorted.end() - std::ranges::lower_bound(sorted, score));
  return share(1 + as_high, sorted.size() + 1);
}

}  // namespace hrrp
