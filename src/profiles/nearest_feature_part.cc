#include "profiles/nearest_feature_part.h"

#include "profiles/nearest_profiles_part.h"
#include "scores/nearest_row_score.h"

namespace hrrp {
namespace {

struct NearestFeatureWork {
  Matrix features;
  std::vector<Neighbor> found;
  NeighborIndex::Scratch search;
};

Matrix features_of_references(const PartTraining& training) {
  const nn::Classifier& network =
      member_of<OutlierClassifierPart>(training.earlier, OutlierClassifierPart::name(), training.member).network();
  return at_unit_length(network.features.run(
      member_of<NearestProfilesPart>(training.earlier, NearestProfilesPart::name(), 0).matcher().profiles()));
}

}  // namespace

NearestFeaturePart::NearestFeaturePart(const PartTraining& training) : index_(features_of_references(training)) {}

NearestFeaturePart::NearestFeaturePart(const BundleReader& bundle, const PartContext& context)
    : index_(bundle.matrix("features", context.sizes.reference_rows, nn::kFeatureSize)) {}

void NearestFeaturePart::assess(const PartInput& input, std::span<Assessment> results, View /*classes*/,
                                AnyScratch& scratch) const {
  auto& work = scratch.get<NearestFeatureWork>();
  copy_at_unit_length(scratch.get<OutlierClassifierPart::Outputs>(input.member).features, work.features);
  work.found.resize(results.size());
  index_.search(work.features, 1, input.exclusion, work.found, work.search);
  for (size_t row = 0; row < results.size(); ++row) results[row].score = log_distance(work.found[row]);
}

}  // namespace hrrp
