#pragma once

#include <cstdint>
#include <vector>

#include "archive/bundle.h"

namespace hrrp {

inline constexpr size_t kMaxDwell = 1000;

/// Scores of known profiles, from which a threshold for any reject rate and dwell follows.
struct Calibration {
  enum class Rule : std::uint8_t {
    conformal,  ///< Held-out scores: reject when (1 + scores that are as high) / (N + 1) is at most the rate.
    boundary,   ///< Training scores, as published: the threshold is the lowest of the round(N rate) highest.
  };

  Rule rule = Rule::conformal;
  std::vector<double> scores;
  /// Scores of one block come from neighbouring profiles, as those of a dwell do. Each is below the number of scores.
  std::vector<size_t> blocks;

  void save(const BundleWriter& bundle) const;
  static Calibration load(const BundleReader& bundle);
};

/// Throws unless the rate lies between 0 and 1.
void require_rate(double rate);
/// Whether that many held-out scores can give the rate. The second throws if not.
bool has_enough_scores(size_t scores, double rate);
void require_enough_scores(size_t scores, double rate);

/// The thresholds for the mean score of 1 to `dwell` profiles. A score above its threshold is rejected.
class Thresholds {
 public:
  Thresholds(const Calibration& calibration, double rate, size_t dwell = 1);

  size_t dwell() const { return dwell_; }
  double threshold(size_t profiles = 1) const { return level(profiles).threshold; }
  /// The calibrated share of known profiles that score as high.
  double p_value(double score, size_t profiles = 1) const;

 private:
  struct Level {
    std::vector<double> sorted;
    double threshold;
  };

  const Level& level(size_t profiles) const { return levels_[std::min(profiles, levels_.size()) - 1]; }

  size_t dwell_;
  std::vector<Level> levels_;
};

}  // namespace hrrp
