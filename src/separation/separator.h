#pragma once

#include <array>
#include <span>
#include <vector>

#include "nn/correlator.h"
#include "separation/bearings.h"
#include "separation/unmixing.h"

namespace hrrp {

/// A cell stands out when its power is this many times the noise, which noise passes in one cell of 22,000.
inline constexpr float kStandingPower = 10;

/// What may be one target: a run of a segment's cells, on one bearing of the guess that there are `abreast` of them.
struct Candidate {
  size_t abreast = 1;
  size_t index = 0;
  CellRun cells;
};

/// Takes a scene apart, segment by segment, into candidates. It decides nothing: networks choose among them.
class Separator {
 public:
  /// The cells and channels of a candidate's input.
  static nn::Extent input_extent(const TargetScale& scale);

  /// Finds the segments of cells that stand out, with no gap that one target could not have. The arguments must live
  /// as long as they are worked on.
  size_t start(const Scene& scene, const TargetScale& scale);
  /// Guesses the bearings of a segment, and unmixes it for each guess.
  void open(size_t segment);

  CellRun segment() const { return segment_; }
  size_t standing_cells() const { return segment_cells_.size(); }
  const BearingSearch::Guess& guess(size_t abreast) const { return guesses_[abreast - 1]; }
  float interference() const { return search_.interference(); }

  const TargetScale& scale() const { return *scale_; }
  /// How far y / s spreads over the standing cells: near 0 in a target, and near 1 in noise or clutter.
  double diffuseness() const;

  /// The least distance between neighbours of a guess, in the scale's steps.
  double narrowest_gap(size_t abreast) const;
  Candidate whole(size_t abreast, size_t index) const { return {abreast, index, segment_}; }
  /// What the powers of the open segment were multiplied by.
  float gain() const { return gain_; }
  /// For its own cells.
  std::span<const float> powers(const Candidate& candidate) const;
  /// Whether it has a strong cell. What follows needs one.
  bool is_audible(const Candidate& candidate) const;
  double bearing(const Candidate& candidate) const { return guess(candidate.abreast).bearings[candidate.index]; }
  /// In cells: the centroid of its amplitudes, with little weight for cells that it shares.
  double centre(const Candidate& candidate) const;
  /// For each cell about its centre: its own power and that of the others, in decibels under its peak, and how far
  /// the cell's y / s lies from its bearing. Its loudness does not show.
  void draw(const Candidate& candidate, std::span<float> input) const;

  static constexpr size_t kMostCuts = 3;
  /// The quietest cells at which it could be two targets in line, quietest first. Returns how many there are.
  size_t find_cuts(const Candidate& candidate, std::array<size_t, kMostCuts>& cuts);

 private:
  void take_segment(CellRun run);

  const Scene* given_ = nullptr;
  Scene scene_;  // With the open segment turned down to a loudness that the networks have seen.
  float gain_ = 1;
  std::vector<size_t> segment_cells_;
  const TargetScale* scale_ = nullptr;
  std::vector<size_t> standing_;
  std::vector<CellRun> runs_;  // Of `standing_`, for each segment.
  CellRun segment_;
  BearingSearch search_;
  Unmixer unmixer_;
  std::array<BearingSearch::Guess, kMostAbreast> guesses_;
  std::array<Matrix, kMostAbreast> powers_;
  std::vector<float> loudness_;
};

}  // namespace hrrp
