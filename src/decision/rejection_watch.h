#pragma once

#include "core/monitor.h"
#include "decision/decision.h"

namespace hrrp {

/// Says once, when most of the latest profiles are rejected, what differs from training. The model must outlive it.
class RejectionWatch {
 public:
  explicit RejectionWatch(const TrainedModel& model) : model_(model) {}

  /// For each profile as it is decided.
  void add(const RowPrediction& prediction, std::span<const float> amplitudes);
  /// At the end of a batch. It warns where something differs, and otherwise gives a note.
  void report(Monitor& monitor);
  /// For a stream: the same after every few profiles.
  void report_now_and_then(Monitor& monitor);

 private:
  const TrainedModel& model_;
  size_t seen_ = 0;
  size_t rejected_ = 0;
  size_t stride_ = 1;
  Matrix sample_;  // Every `stride_`-th rejected profile.
  bool has_reported_ = false;
};

}  // namespace hrrp
