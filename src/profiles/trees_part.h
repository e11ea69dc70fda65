#pragma once

#include "profiles/part.h"
#include "profiles/views.h"
#include "trees/forest.h"

namespace hrrp {

/// The trees of the default see the shape and whichever cues were earned. Those of the baseline see the values as
/// given.
enum class TreesFor : bool { default_recipe, baseline };

/// Extremely randomised trees. The evidence for a class is log(its share of the votes + 0.01).
class TreesPart final : public Part {
 public:
  static std::string name(TreesFor use) { return use == TreesFor::baseline ? "baseline-trees" : "trees"; }
  static PartTraits traits(TreesFor /*use*/) {
    return {.holds_out = HoldsOut::by_refitting, .stage = Stage::after_cues, .novelty = Novelty::votes};
  }

  TreesPart(const PartTraining& training, TreesFor use);
  TreesPart(const BundleReader& bundle, const PartContext& context, TreesFor use);

  void assess(const PartInput& input, std::span<Assessment> results, View classes, AnyScratch& scratch) const override;
  void save(const BundleWriter& bundle) const override;
  size_t memory_bytes() const override { return forest_.memory_bytes(); }
  std::string describe() const override { return fmt::format("{} extremely randomised trees", forest_.trees()); }
  Cues cues() const override { return writer_.cues(); }

 private:
  ViewWriter writer_;
  Forest forest_;
};

}  // namespace hrrp
