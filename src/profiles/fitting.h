#pragma once

#include "calibration/calibration.h"
#include "hrrp/summary.h"
#include "profiles/noise_rows.h"
#include "profiles/recognizer.h"

namespace hrrp {

/// What a recipe for one target a profile is given. Every row is valid and labelled.
struct Fitting {
  const Dataset& data;
  const Options& options;
  Monitor& monitor;
  NetworkCache* cache = nullptr;
  /// If false, too few rows for the reject rate give a model with the published rule for its threshold.
  bool needs_threshold = true;

  Fitting on(const Dataset& other) const { return {other, options, monitor, cache, needs_threshold}; }
  void require_threshold(size_t held_rows) const;
  /// Throws for a single class.
  void require_classes() const;
};

/// What it makes of that.
struct FittedRecognizer {
  std::shared_ptr<Recognizer> recognizer;
  Calibration calibration;
  NoiseRule noise_rule;
  /// The rows that it was fitted to, if not all. Its classes and reference rows are numbered among those.
  std::optional<std::vector<size_t>> kept_rows;
  std::vector<size_t> reference_rows;  ///< The training rows in the reference set, in its order.
  Summary summary;
  /// The true and the chosen class of each row that gave a calibration score, if they were held out.
  std::vector<size_t> held_labels;
  std::vector<size_t> held_choices;

  /// Sets the threshold, and the summary's account of it, from rows that were held out in the given blocks.
  void calibrate(std::span<const Assessment> results, std::span<const size_t> labels, std::span<const size_t> blocks,
                 const HoldOut& hold_out, double rate);
  /// For scores that are too few for the conformal rule, or that were not held out.
  void use_published_rule();
};

}  // namespace hrrp
