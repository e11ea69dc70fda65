#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/monitor.h"
#include "decision/decision.h"

namespace hrrp {

/// Predicts data sets, or the pieces of one in order, on all threads. The model must outlive it.
class Predictor {
 public:
  Predictor(const TrainedModel& model, const DecisionOptions& options);

  /// A line for each profile, or for each target of each scene, in order of row.
  std::vector<RowPrediction> predict(const Dataset& data, Monitor& monitor = silent_monitor());

  /// Warns, once, if the data looks unlike the training data.
  void check(const DataStatistics& statistics, Monitor& monitor);

  /// Appends a line for each row of amplitudes, numbered by its place in `predictions`. So does `recording_of` number
  /// them.
  void predict_profiles(ConstView amplitudes, const std::function<std::string(size_t)>& recording_of,
                        std::vector<RowPrediction>& predictions);

 private:
  void predict_scenes(const Dataset& data, size_t begin, size_t end, std::vector<RowPrediction>& predictions) const;

  const TrainedModel& model_;
  DecisionOptions options_;
  std::optional<Decider> decider_;
  std::optional<SceneDecider> scene_decider_;
  std::map<std::string, Dwell> dwells_;
  bool has_warned_ = false;
};

/// The recording that a row belongs to: its group in its file, or else the file. Files of one profile belong together
/// by their group, or else their folder.
std::string recording_of(const Dataset& data, size_t row);

/// The number of profiles that are copies of training rows, or all but.
size_t count_copies(const TrainedModel& model, const Dataset& data, std::span<const RowPrediction> predictions);

}  // namespace hrrp
