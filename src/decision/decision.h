#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "hrrp/verdict.h"
#include "model/model.h"
#include "scenes/scene_recognizer.h"

namespace hrrp {

/// One line of output: a profile, or one target of a scene.
struct RowPrediction {
  static constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  static constexpr size_t kNoTarget = static_cast<size_t>(-1);

  size_t row = 0;
  Verdict verdict = Verdict::invalid;
  size_t nearest = 0;
  double score = kNone;
  double p_value = kNone;
  double snr_db = kNone;
  std::array<Neighbor, 3> neighbors = Assessment().neighbors;
  size_t target = kNoTarget;
  double range_m = kNone;
  double cross_range_m = kNone;
  bool has_echo = true;
  /// Of each class, for this profile alone, where they were asked for. They lie in `storage`, or else in a session.
  std::span<const float> probabilities;
  std::shared_ptr<const Matrix> storage;

  bool is_scored() const { return verdict == Verdict::known || verdict == Verdict::unknown; }
  std::string_view label(const TrainedModel& model) const;
  std::string_view nearest_label(const TrainedModel& model) const;
};

struct DecisionOptions {
  std::optional<double> reject_rate;  ///< In place of the model's own.
  size_t dwell = 1;                   ///< The number of a recording's latest profiles that decide together.
  bool probabilities = false;
};

/// The latest scores and classes of one recording.
class Dwell {
 public:
  explicit Dwell(size_t length) : length_(length) {}

  void add(double score, size_t nearest);
  void clear() { added_ = 0; }
  /// After this, `add` does not allocate.
  void reserve() { latest_.resize(length_); }

  size_t size() const { return std::min(added_, length_); }
  double mean_score() const;
  /// The most frequent class; of several, the one seen last. `counts` has a zero for each class, before and after.
  size_t common_class(std::span<size_t> counts) const;

 private:
  const std::pair<double, size_t>& back(size_t steps) const { return latest_[(added_ - 1 - steps) % length_]; }

  size_t length_;
  size_t added_ = 0;
  std::vector<std::pair<double, size_t>> latest_;
};

/// Turns a scene into predictions. The model must outlive it. One for each thread.
class SceneDecider {
 public:
  /// Throws for a dwell, or a reject rate that the model cannot have.
  SceneDecider(const TrainedModel& model, const DecisionOptions& options);

  /// Throws for cells of another size than the model's, or angles where it needs the complex channels.
  void require_fit(double cell_m, bool angle_only) const;
  /// Appends a prediction for each target, or a single one if the scene is empty or invalid.
  void decide(const SceneRow& given, size_t row, std::vector<RowPrediction>& predictions);

 private:
  const TrainedModel& model_;
  std::optional<Thresholds> thresholds_;
  Scene scene_;
  AnyScratch scratch_;
};

/// Turns assessments into decisions. The model must outlive it.
class Decider {
 public:
  Decider(const TrainedModel& model, const DecisionOptions& options);

  const Thresholds& thresholds() const { return thresholds_; }
  /// For one valid profile, which joins `dwell` if it has an echo. `logits`, if given, become its probabilities.
  /// Does not allocate once it has been called for a constant profile.
  RowPrediction decide(const ProfileBatch& profile, Assessment assessment, std::span<float> logits, Dwell& dwell);

 private:
  bool apply_noise_rule(const ProfileBatch& profile, Assessment& assessment, std::span<float> logits);

  const TrainedModel& model_;
  Thresholds thresholds_;
  double usual_score_;
  double beyond_all_known_;
  std::vector<size_t> class_counts_;
  AnyScratch scratch_;
};

}  // namespace hrrp
