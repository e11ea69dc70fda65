#pragma once

#include <array>
#include <span>
#include <vector>

#include "separation/target_scale.h"

namespace hrrp {

/// The most targets side by side in one segment of cells.
inline constexpr size_t kMostAbreast = 3;
/// The least distance between them, in the scale's steps. Two that are nearer would fit one wide target as well.
inline constexpr size_t kLeastApart = 3;

/// Where the targets of a segment lie across range, if there are one, two or three.
///
/// A cell's y / s lies near one target's bearing, or between two that interfere in it. Every placing on a grid is
/// tried, each target either weak or ten times as strong.
class BearingSearch {
 public:
  struct Guess {
    std::array<double, kMostAbreast> bearings{};  ///< In metres, rising.
    double evidence = 0;                          ///< The log likelihood, averaged softly over all placings.
  };

  /// `cells` are the segment's cells that stand out from the noise. Guess i has i + 1 targets.
  std::array<Guess, kMostAbreast> run(const Scene& scene, std::span<const size_t> cells, const TargetScale& scale);

  /// After `run`: the median size of the imaginary part of y / s in steps, which interference raises.
  float interference() const { return interference_; }

 private:
  void take_cells(const Scene& scene, std::span<const size_t> cells, const TargetScale& scale);
  void tabulate(const TargetScale& scale);
  Guess best_guess(size_t targets);

  double centre_ = 0;
  double unit_ = 0;
  float interference_ = 0;
  std::vector<float> real_;
  std::vector<float> imaginary_;
  std::vector<float> noise_;
  std::vector<float> floor_;
  std::vector<float> values_;
  Matrix table_;
};

}  // namespace hrrp
