#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/monitor.h"
#include "data/decoding.h"
#include "decision/decision.h"
#include "decision/rejection_watch.h"

namespace hrrp {

/// Predicts data sets, or the pieces of one in order, on all threads. The model must outlive it.
class Predictor {
 public:
  Predictor(const TrainedModel& model, const DecisionOptions& options);

  /// A line for each profile, or for each target of each scene, in order of row.
  std::vector<RowPrediction> predict(const Dataset& data, Monitor& monitor = silent_monitor());

  /// The same for plain profiles that the caller holds. `recordings` has a number for each row, or is empty.
  std::vector<RowPrediction> predict(const RowValues& values, const Decoder& decoder,
                                     std::span<const size_t> recordings, Monitor& monitor);

 private:
  /// Warns, once, if the data looks unlike the training data.
  void check(const DataStatistics& statistics, Monitor& monitor);
  /// Appends a line for each row, numbered by its place in `predictions`. So does `recording_of` number them.
  void predict_profiles(const ProfileBatch& batch, const std::function<std::string(size_t)>& recording_of,
                        std::vector<RowPrediction>& predictions);
  void predict_scenes(const Dataset& data, size_t begin, size_t end, std::vector<RowPrediction>& predictions) const;

  const TrainedModel& model_;
  DecisionOptions options_;
  std::optional<Decider> decider_;
  std::optional<SceneDecider> scene_decider_;
  RejectionWatch watch_;
  std::map<std::string, Dwell> dwells_;
  bool has_warned_ = false;
};

/// The features of each row, or NaN where it is no valid profile.
Matrix embed(const TrainedModel& model, const RowValues& values, const Decoder& decoder);

/// The recording that a row belongs to: its group in its file, or else the file. Files of one profile belong together
/// by their group, or else their folder.
std::string recording_of(const Dataset& data, size_t row);

/// The number of profiles that are copies of training rows, or all but.
size_t count_copies(const TrainedModel& model, const Dataset& data, std::span<const RowPrediction> predictions);

}  // namespace hrrp
