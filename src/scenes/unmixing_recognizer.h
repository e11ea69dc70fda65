#pragma once

#include "nn/frozen_network.h"
#include "nn/training.h"
#include "scenes/scene_recognizer.h"
#include "separation/separator.h"

namespace hrrp {

/// Judges the candidates of one segment, for each number of targets abreast. One for each thread.
class SegmentJudge {
 public:
  /// A counter that was trained without clutter takes only the first of them.
  static constexpr size_t kFeatures = 27;
  static constexpr size_t kFeaturesWithoutClutter = 19;
  /// The counter has an output for each number of targets abreast, and then this one.
  static constexpr size_t kOnlyClutter = kMostAbreast;

  struct Judged {
    Candidate candidate;
    size_t nearest = 0;
    double score = 0;  ///< How far the network's output for "no known target" is above its best class.
  };

  /// For the segment that `separator` has open.
  void judge(Separator& separator, const nn::Classifier& network);

  const std::vector<Judged>& targets(size_t abreast) const { return targets_[abreast - 1]; }
  /// What the count is decided from. The segment's length is no feature, or every long unknown target would be split.
  ConstView features() const { return features_; }

 private:
  Judged classify(const Separator& separator, const nn::Classifier& network, const Candidate& candidate);
  void add_in_line(Separator& separator, const nn::Classifier& network, Judged whole, std::vector<Judged>& targets);
  void add_feature(double value) { features_[0][added_++] = static_cast<float>(std::asinh(value)); }
  void add_guess_features(const Separator& separator, size_t abreast);
  void add_clutter_features(const Separator& separator);

  std::array<std::vector<Judged>, kMostAbreast> targets_;
  Matrix features_{1, kFeatures, 0};
  size_t added_ = 0;
  Matrix input_;
  Matrix embedding_;
  Matrix outputs_;
  nn::FrozenNetwork::Scratch scratch_;
};

/// The default for several targets. Each segment is unmixed as one, two and three targets abreast, and a network judges
/// each result, cutting it along range where the pieces look more like known targets than the whole does. A second,
/// small network picks the count, or finds only clutter.
class UnmixingRecognizer final : public SceneRecognizer {
 public:
  static constexpr std::string_view kKind = "unmixing";

  UnmixingRecognizer(TargetScale scale, nn::Classifier network, nn::FrozenNetwork counter)
      : scale_(scale), network_(std::move(network)), counter_(std::move(counter)) {}
  UnmixingRecognizer(const BundleReader& bundle, size_t classes);

  std::span<const FoundTarget> find(const Scene& scene, AnyScratch& scratch) const override;
  bool needs_phase() const override { return !scale_.angle_only; }
  std::optional<Calibration> calibrate_on_mixtures(const Dataset& singles, Monitor& monitor) const override;
  size_t memory_bytes() const override { return network_.memory_bytes() + counter_.weight_count() * sizeof(float); }
  std::string_view reference_contents() const override { return ""; }
  std::vector<std::string> describe(const Summary& summary, double cell_m) const override;
  std::string_view kind() const override { return kKind; }
  void save(const BundleWriter& bundle) const override;

  const TargetScale& scale() const { return scale_; }
  /// For a scene that the scale has already prepared.
  std::span<const FoundTarget> find_in_prepared(const Scene& scene, AnyScratch& scratch) const;

 private:
  TargetScale scale_;
  nn::Classifier network_;
  nn::FrozenNetwork counter_;
};

}  // namespace hrrp
