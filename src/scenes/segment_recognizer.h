#pragma once

#include "core/monitor.h"
#include "profiles/train_options.h"
#include "scenes/scene_recognizer.h"
#include "scores/kernel_machine.h"
#include "separation/segmenters.h"

namespace hrrp {

/// The multi-target paper's chain: cluster the strong cells, take four features of each cluster, and classify them by
/// a support vector machine. It rejects nothing.
class SegmentDetector final : public SceneDetector {
 public:
  static constexpr std::string_view kKind = "segments";

  /// The features' scaling goes with the machine, so that test data never changes it.
  struct Classifier {
    std::vector<double> means;
    std::vector<double> scales;
    KernelMachine machine;
  };

  SegmentDetector(const Segmenter& segmenter, SegmentRule rule, Classifier classifier)
      : segmenter_(segmenter), rule_(rule), classifier_(std::move(classifier)) {}
  SegmentDetector(const BundleReader& bundle, size_t classes);

  std::span<const FoundTarget> find(const Scene& scene, Scratch& scratch) const override;
  size_t memory_bytes() const override { return classifier_.machine.memory_bytes(); }
  std::string_view bank_contents() const override { return "features"; }
  std::string_view kind() const override { return kKind; }
  void save(const BundleWriter& bundle) const override;

 private:
  Segmenter segmenter_;
  SegmentRule rule_;
  Classifier classifier_;
};

/// The recipe names the segmenter.
FittedSceneDetector fit_segment_detector(const Dataset& data, const TrainOptions& options, Monitor& monitor);

}  // namespace hrrp
