#pragma once

#include <complex>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "hrrp/encoding.h"
#include "hrrp/error.h"
#include "hrrp/options.h"
#include "hrrp/summary.h"
#include "hrrp/verdict.h"

// Training and recognition inside your own program. Models are the same as those of `hrrp train` and of Python.

namespace hrrp {

struct TrainedModel;

/// Profiles that the caller holds, one after another. Each is `channels` runs of cells. Nothing is copied.
struct Profiles {
  Profiles(std::span<const float> all) : values(all) {}
  Profiles(std::span<const std::complex<float>> all) : values(all) {}
  template <class Value>
  Profiles(const std::vector<Value>& all) : Profiles(std::span<const Value>(all)) {}

  std::variant<std::span<const float>, std::span<const std::complex<float>>> values;
  /// The recording of each profile, if that is known. The profiles of a recording are in time order.
  std::span<const std::string> groups;

  /// These are for `train`, and the model remembers them. `calibrate` takes a new background from the encoding.
  std::size_t channels = 1;
  Encoding encoding;
  double cell_m = 0;
};

/// Called now and then on the calling thread. Return false to stop the work, which then throws `Cancelled`.
using Progress = std::function<bool(std::string_view task, std::size_t done, std::size_t total)>;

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
  /// Of each of `Model::classes()`, calibrated on held-out profiles, if they were asked for. Those from a workspace
  /// last until its next call, and those from a batch as long as any copy of the prediction.
  std::span<const float> probabilities;
  std::shared_ptr<const void> storage;
};

struct WorkspaceOptions {
  std::optional<double> reject_rate;  ///< In place of the model's own.
  std::size_t dwell = 1;              ///< How many of the latest profiles decide together.
  bool probabilities = false;
};

/// A row of `size` values for each profile, which is NaN for one that is not valid.
struct Features {
  std::size_t size = 0;
  std::vector<float> values;
};

/// Immutable, so any number of threads may share it. Copies share its memory.
class HRRP_PUBLIC Model {
 public:
  /// These throw `Error` if it is no model, is damaged, or is of a newer format.
  static Model load(const std::filesystem::path& path);
  static Model from_bytes(std::span<const std::byte> bytes);

  void save(const std::filesystem::path& path) const;
  std::vector<std::byte> to_bytes() const;

  const std::vector<std::string>& classes() const;
  /// A profile is `channels()` runs of `cells()` values, as the training data had them: the model itself applies the
  /// scale, the transform and the gate that it was trained with.
  std::size_t cells() const;
  std::size_t channels() const;
  /// Where a profile is a frame, it is this many times all of those.
  std::size_t chirps() const;
  /// Whether it takes monopulse scenes, and not plain profiles.
  bool separates_targets() const;
  const Options& options() const;
  const Summary& summary() const;
  /// The summary in plain sentences, one a line.
  std::string describe() const;

  /// These work on all threads, and throw `Error` for values that cannot be profiles for this model.
  std::vector<Prediction> predict(const Profiles& profiles, const WorkspaceOptions& options = {},
                                  const Progress& progress = {}) const;
  Features embed(const Profiles& profiles) const;

 private:
  friend class Workspace;
  friend struct ModelAccess;
  explicit Model(std::shared_ptr<const TrainedModel> trained) : trained_(std::move(trained)) {}

  std::shared_ptr<const TrainedModel> trained_;
};

struct Trained {
  Model model;
  Summary summary;
};

/// There is a label for each profile, and an empty one leaves its profile out. Throws `Error` for bad input.
HRRP_PUBLIC Trained train(const Profiles& profiles, std::span<const std::string> labels, const Options& options = {},
                          const Progress& progress = {});

/// The same model with a threshold from new profiles of its classes. `labels` may be empty. Unless forced, it throws
/// `Error` if they show that the model no longer fits.
HRRP_PUBLIC Trained calibrate(const Model& model, const Profiles& profiles, std::span<const std::string> labels = {},
                              const Progress& progress = {}, bool force = false);

/// The model with more labelled profiles, of new or known classes. It needs none of the earlier training data.
HRRP_PUBLIC Trained update(const Model& model, const Profiles& profiles, std::span<const std::string> labels,
                           const Progress& progress = {});
/// The model without these classes and their stored profiles.
HRRP_PUBLIC Trained forget(const Model& model, const std::vector<std::string>& classes, const Progress& progress = {});

struct MonopulseScene {
  std::span<const std::complex<float>> sum;
  std::span<const std::complex<float>> diff;
  double range_m = 0;  ///< Of the first cell. The cells are of the training data's size.
  double slope = 0;    ///< diff / sum for each radian.
  std::optional<double> noise_power;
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
  /// The same for a model with antennas, from one frame of chirps x channels x samples.
  std::span<const Prediction> separate_frame(std::span<const float> frame, double range_m = 0);
  std::span<const Prediction> separate_frame(std::span<const std::complex<float>> frame, double range_m = 0);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hrrp
