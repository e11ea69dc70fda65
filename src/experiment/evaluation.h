#pragma once

#include "core/monitor.h"
#include "experiment/breakdown.h"
#include "experiment/outcomes.h"

namespace hrrp {

/// A model of one target a profile, on labelled test data.
struct Evaluation {
  /// Warns where the test rows are copies of training rows, or near copies.
  /// Throws for a dwell over a recording whose class keeps changing.
  Evaluation(const TrainedModel& model, const Dataset& data, const DecisionOptions& options, Monitor& monitor);

  std::vector<OpenSetMetrics> metrics_by(const Breakdown& breakdown) const;

  std::vector<RowPrediction> predictions;
  Outcomes outcomes;
  OpenSetMetrics metrics;
  OpenSetMetrics lowest;
  OpenSetMetrics highest;
  size_t recordings = 0;
  bool recordings_inferred = false;
  double threshold = 0;
  size_t dwell = 1;
  size_t invalid_rows = 0;
  size_t unlabelled_rows = 0;
  size_t copies = 0;
};

/// A number for each row's recording: its group, or else its block of similar rows.
std::vector<size_t> recordings_or_blocks(const Dataset& data);

}  // namespace hrrp
