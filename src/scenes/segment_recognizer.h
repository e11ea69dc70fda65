#pragma once

#include "core/monitor.h"
#include "hrrp/options.h"
#include "scenes/scene_recognizer.h"
#include "scores/kernel_machine.h"
#include "separation/segmenters.h"

namespace hrrp {

/// The multi-target paper's chain: cluster the strong cells, take four features of each cluster, and classify them by
/// a support vector machine. It rejects nothing.
class SegmentRecognizer final : public SceneRecognizer {
 public:
  static constexpr std::string_view kKind = "segments";

  /// The features' scaling goes with the machine, so that test data never changes it.
  struct Classifier {
    std::vector<double> means;
    std::vector<double> scales;
    KernelMachine machine;
  };

  SegmentRecognizer(const Segmenter& segmenter, SegmentRule rule, Classifier classifier)
      : segmenter_(segmenter), rule_(rule), classifier_(std::move(classifier)) {}
  SegmentRecognizer(const BundleReader& bundle, size_t classes);

  std::span<const FoundTarget> find(const Scene& scene, AnyScratch& scratch) const override;
  size_t memory_bytes() const override { return classifier_.machine.memory_bytes(); }
  std::string_view reference_contents() const override { return "features"; }
  std::vector<std::string> describe(const Summary& summary, double cell_m) const override;
  std::string_view kind() const override { return kKind; }
  void save(const BundleWriter& bundle) const override;

 private:
  Segmenter segmenter_;
  SegmentRule rule_;
  Classifier classifier_;
};

/// The recipe names the segmenter.
FittedSceneRecognizer fit_segment_recognizer(const Dataset& data, const Options& options, Monitor& monitor);

}  // namespace hrrp
