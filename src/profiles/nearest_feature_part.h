#pragma once

#include "profiles/outlier_classifier_part.h"

namespace hrrp {

/// Novelty is the log of the squared distance from the classifier's feature to the nearest reference feature, both at
/// unit length.
class NearestFeaturePart final : public Part {
 public:
  static std::string name() { return "nearest-feature"; }
  static PartTraits traits() {
    return {.holds_out = HoldsOut::by_members,
            .stage = Stage::networks,
            .needs = OutlierClassifierPart::name(),
            .novelty = Novelty::learned,
            .weights = {2, 0.5},
            .needs_full_effort = true};
  }

  explicit NearestFeaturePart(const PartTraining& training);
  NearestFeaturePart(const BundleReader& bundle, const PartContext& context);

  void assess(const PartInput& input, std::span<Assessment> results, View classes, AnyScratch& scratch) const override;
  void save(const BundleWriter& bundle) const override { bundle.matrix("features", index_.references()); }
  size_t memory_bytes() const override { return index_.memory_bytes(); }
  std::string describe() const override { return "the nearest of that network's training features"; }

  std::string_view reference_contents() const override { return "features"; }
  ConstView reference_features() const override { return index_.references(); }

 private:
  NeighborIndex index_;
};

}  // namespace hrrp
