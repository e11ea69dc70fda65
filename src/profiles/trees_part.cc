#include "profiles/trees_part.h"

#include <algorithm>

#include "core/error.h"

namespace hrrp {
namespace {

// In a stack, more trees than this gain under half a point. The baseline has as many as papers give it.
constexpr size_t kStackedTrees = 64;
constexpr size_t kBaselineTrees = 300;
constexpr size_t kMostStackedTreeRows = 8192;
constexpr size_t kMostTreeValues = size_t{1} << 26;
// About one vote, so that a class with none is not ruled out.
constexpr float kLeastVoteShare = 0.01F;

struct TreesWork {
  Matrix values;
};

std::vector<ProfileView> views_for_trees(Cues cues, TreesFor use) {
  std::vector<ProfileView> views;
  if (use == TreesFor::default_recipe || !cues.level) views.push_back(ProfileView::unit);
  if (cues.level) views.push_back(ProfileView::amplitude);
  if (cues.phase) views.push_back(cues.level ? ProfileView::complex : ProfileView::phase_steps);
  return views;
}

Forest grow_forest(const PartTraining& training, const ViewWriter& writer, TreesFor use) {
  const bool is_baseline = use == TreesFor::baseline;
  const std::vector<size_t> rows = training.references_by_class(
      is_baseline ? training.data.rows() : std::min(kMostStackedTreeRows, kMostTreeValues / writer.size()));
  return {writer.write(training.references.profiles, rows), gather(training.references.labels, rows),
          is_baseline ? kBaselineTrees : kStackedTrees, Random(training.options.seed).stream("trees")};
}

}  // namespace

TreesPart::TreesPart(const PartTraining& training, TreesFor use)
    : writer_(views_for_trees(training.cues, use), training.preprocessor, training.references),
      forest_(grow_forest(training, writer_, use)) {}

TreesPart::TreesPart(const BundleReader& bundle, const PartContext& context, TreesFor /*use*/)
    : writer_(bundle, context.preprocessor), forest_(bundle, writer_.size(), context.sizes.classes) {}

void TreesPart::save(const BundleWriter& bundle) const {
  writer_.save(bundle);
  forest_.save(bundle);
}

void TreesPart::assess(const PartInput& input, std::span<Assessment> results, View classes, AnyScratch& scratch) const {
  auto& work = scratch.get<TreesWork>();
  writer_.write(input.given, work.values, scratch.get<ViewWriter::Scratch>());
  const float to_share = 1 / static_cast<float>(forest_.trees());
  for (size_t row = 0; row < results.size(); ++row) {
    forest_.vote(work.values[row], classes[row]);
    for (float& votes : classes[row]) votes = std::log(votes * to_share + kLeastVoteShare);
  }
}

}  // namespace hrrp
