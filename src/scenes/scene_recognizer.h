#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "archive/bundle.h"
#include "calibration/calibration.h"
#include "core/monitor.h"
#include "core/scratch.h"
#include "hrrp/summary.h"
#include "separation/scene.h"

namespace hrrp {

/// One target of a scene, before any threshold.
struct FoundTarget {
  double range_m = 0;
  double cross_range_m = 0;
  size_t nearest = 0;
  double score = NAN;
  std::vector<float> powers;  ///< Its own share of each cell, over the noise.

  /// The mean power of its strong cells (the multi-target paper, equation 6).
  double snr_db() const;
};

/// Targets whose memory is kept from scene to scene.
class TargetList {
 public:
  void clear() { size_ = 0; }
  /// A blank one, with zero powers.
  FoundTarget& add(size_t cells);
  std::span<const FoundTarget> in_order_of_range();

 private:
  std::vector<FoundTarget> targets_;
  size_t size_ = 0;
};

/// From a monopulse scene to its targets. Immutable, and safe to share between threads.
class SceneRecognizer {
 public:
  virtual ~SceneRecognizer() = default;

  /// On the calling thread, in order of range. The result lives in `scratch`.
  virtual std::span<const FoundTarget> find(const Scene& scene, AnyScratch& scratch) const = 0;
  /// Whether recorded angles cannot stand in for the complex channels.
  virtual bool needs_phase() const { return false; }
  /// Scores for a threshold, from mixtures of labelled recordings of single targets. None if it makes no mixtures.
  virtual std::optional<Calibration> calibrate_on_mixtures(const Dataset& /*singles*/, Monitor& /*monitor*/) const {
    return std::nullopt;
  }

  virtual size_t memory_bytes() const = 0;
  virtual std::string_view reference_contents() const = 0;
  /// What training chose and measured, in plain sentences.
  virtual std::vector<std::string> describe(const Summary& summary, double cell_m) const = 0;
  virtual std::string_view kind() const = 0;
  virtual void save(const BundleWriter& bundle) const = 0;
};

/// What a recipe makes of recordings of single targets.
struct FittedSceneRecognizer {
  std::shared_ptr<const SceneRecognizer> recognizer;
  Calibration calibration;
  Summary summary;
};

}  // namespace hrrp
