#pragma once

#include "profiles/part.h"

namespace hrrp {

/// The published network with one output more, for synthetic outliers. To tell those from real profiles it has to keep
/// detail that a classifier of the known classes alone would discard. The class evidence is its logits, and novelty is
/// how far the outliers' logit is above the best class's.
class OutlierClassifierPart final : public Part {
 public:
  static constexpr std::string_view kName = "outlier-classifier";
  static constexpr PartTraits kTraits{.holds_out = HoldsOut::by_members};

  /// What each member leaves in the scratch.
  struct Outputs {
    Matrix features;
    Matrix logits;
  };

  explicit OutlierClassifierPart(const PartTraining& training);
  OutlierClassifierPart(const BundleReader& bundle, const PartContext& context);

  void assess(const PartInput& input, std::span<Assessment> results, View classes, AnyScratch& scratch) const override;
  void save(const BundleWriter& bundle) const override { network_.save(bundle.section("network")); }
  size_t memory_bytes() const override { return network_.memory_bytes(); }
  std::string describe() const override { return "a network that classifies, with a class for synthetic outliers"; }

  std::optional<Matrix> embed(ConstView preprocessed) const override;

  const nn::Classifier& network() const { return network_; }

 private:
  nn::Classifier network_;
};

/// Epochs such that the examples seen grow with the square root of the rows, up to a limit.
size_t suitable_epochs(size_t rows);

}  // namespace hrrp
