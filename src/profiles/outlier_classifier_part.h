#pragma once

#include "profiles/part.h"

namespace hrrp {

/// The published network with one output more, for synthetic outliers. To tell those from real profiles it has to keep
/// detail that a classifier of the known classes alone would discard. The class evidence is its logits, and novelty is
/// how far the outliers' logit is above the best class's.
class OutlierClassifierPart final : public Part {
 public:
  static std::string name() { return "outlier-classifier"; }
  static PartTraits traits() {
    return {.holds_out = HoldsOut::by_members,
            .stage = Stage::networks,
            .novelty = Novelty::learned,
            .weights = {2, 0.67},
            .needs_full_effort = true};
  }

  /// What each member leaves in the scratch.
  struct Outputs {
    Matrix features;
    Matrix logits;
  };

  explicit OutlierClassifierPart(const PartTraining& training);
  OutlierClassifierPart(const BundleReader& bundle, const PartContext& context);

  void assess(const PartInput& input, std::span<Assessment> results, View classes, AnyScratch& scratch) const override;
  void save(const BundleWriter& bundle) const override;
  size_t memory_bytes() const override { return network_.memory_bytes(); }
  std::string describe() const override { return "a network that classifies, with a class for synthetic outliers"; }

  std::optional<Matrix> embed(const ProfileBatch& given, ConstView preprocessed) const override;

  std::shared_ptr<const Part> carried_over(std::span<const size_t> old_classes) const override;
  bool knows_every_class() const override { return std::ranges::count(outputs_, outliers_output()) == 0; }

  const nn::Classifier& network() const { return network_; }

 private:
  size_t outliers_output() const { return network_.head.output_size() - 1; }

  nn::Classifier network_;
  // Of each class. One that was added later has the outliers' number, and gets the evidence of the best class.
  std::vector<size_t> outputs_;
};

/// The epochs that it takes unless the options name them.
size_t suitable_epochs(const Dataset& data);
/// Those of a trial, which shows whether it will help.
size_t trial_epochs(const Dataset& data, const Options& options);

}  // namespace hrrp
