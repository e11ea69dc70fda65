#pragma once

#include <complex>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hrrp/error.h"
#include "hrrp/verdict.h"

// Recognition inside your own program, with a model from `hrrp train` or from Python.

namespace hrrp {

struct TrainedModel;

/// Immutable, so any number of threads may share it. Copies share its memory.
class HRRP_PUBLIC Model {
 public:
  /// These throw `Error` if it is no model, is damaged, or is of a newer format.
  static Model load(const std::filesystem::path& path);
  static Model from_bytes(std::span<const std::byte> bytes);

  const std::vector<std::string>& classes() const;
  /// A profile is `channels()` runs of `cells()` values, as the training data had them: the model itself applies the
  /// scale, the transform and the gate that it was trained with.
  std::size_t cells() const;
  std::size_t channels() const;
  /// Whether it takes monopulse scenes, and not plain profiles.
  bool separates_targets() const;

 private:
  friend class Workspace;
  explicit Model(std::shared_ptr<const TrainedModel> trained) : trained_(std::move(trained)) {}

  std::shared_ptr<const TrainedModel> trained_;
};

/// Numbers that do not apply are NaN. The texts live as long as the model.
struct Prediction {
  Verdict verdict;
  std::string_view label;    ///< A class, "unknown" or "invalid".
  std::string_view nearest;  ///< The best known class, even when it is rejected.
  std::size_t nearest_index;
  double score;    ///< Larger is more unknown.
  double p_value;  ///< The calibrated share of known profiles that score as high.
  double snr_db;
  double range_m;  ///< These two are for a target of a scene.
  double cross_range_m;
};

struct MonopulseScene {
  std::span<const std::complex<float>> sum;
  std::span<const std::complex<float>> diff;
  double range_m = 0;  ///< Of the first cell. The cells are of the training data's size.
  double slope = 0;    ///< diff / sum for each radian.
  std::optional<double> noise_power;
};

struct WorkspaceOptions {
  std::optional<double> reject_rate;  ///< In place of the model's own.
  std::size_t dwell = 1;              ///< How many of the latest profiles decide together.
};

/// One caller's scratch memory and dwell. Give each thread its own.
class HRRP_PUBLIC Workspace {
 public:
  /// Throws `Error` for options that the model cannot meet.
  explicit Workspace(Model model, const WorkspaceOptions& options = {});
  Workspace(Workspace&& other) noexcept;
  Workspace& operator=(Workspace&& other) noexcept;
  ~Workspace();

  /// These start no thread and allocate nothing. Values that cannot be a profile for this model (all zero, not
  /// finite, negative amplitudes, or the wrong number) give `Verdict::invalid`, and stay out of the dwell.
  Prediction predict(std::span<const float> profile) noexcept;
  Prediction predict(std::span<const std::complex<float>> profile) noexcept;
  /// Forgets the dwell, when a new object's profiles begin.
  void start_recording() noexcept;

  /// The targets in order of range, or one prediction that is `Verdict::empty` or `Verdict::invalid`. The result
  /// lives until the next call. Throws `Error` if the model takes plain profiles, or the scene is ill-formed.
  std::span<const Prediction> separate(const MonopulseScene& scene);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hrrp
