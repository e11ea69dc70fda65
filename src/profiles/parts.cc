#include "core/table.h"
#include "profiles/kernel_ridge_part.h"
#include "profiles/nearest_feature_part.h"
#include "profiles/nearest_profiles_part.h"
#include "profiles/network_score_part.h"
#include "profiles/outlier_classifier_part.h"
#include "profiles/part.h"
#include "profiles/residual_network_part.h"
#include "profiles/svm_part.h"
#include "profiles/trees_part.h"
#include "profiles/whitened_part.h"

namespace hrrp {
namespace {

// `variant` goes to the kind's name, traits and constructors.
template <class Kind>
PartKind part(auto... variant) {
  return {Kind::name(variant...), Kind::traits(variant...),
          [=](const PartTraining& training) { return std::make_shared<Kind>(training, variant...); },
          [=](const BundleReader& bundle, const PartContext& context) {
            return std::make_shared<Kind>(bundle, context, variant...);
          }};
}

constexpr size_t kPartsOfOtherRecipes = 3;

std::vector<PartKind> list_parts() {
  std::vector<PartKind> parts{part<NetworkScorePart>(), part<SvmPart>(), part<TreesPart>(TreesFor::baseline)};
  parts.push_back(part<NearestProfilesPart>());
  for (size_t number = 0; number < kViews.size(); ++number) {
    const auto view = static_cast<ProfileView>(number);
    parts.push_back(part<NearestRowPart>(view));
    parts.push_back(part<WhitenedPart>(view, Whitening::nearest_row));
    parts.push_back(part<WhitenedPart>(view, Whitening::class_mean));
  }
  parts.push_back(part<TreesPart>(TreesFor::default_recipe));
  parts.push_back(part<KernelRidgePart>(Envelope::fine));
  parts.push_back(part<KernelRidgePart>(Envelope::coarse));
  parts.push_back(part<ResidualNetworkPart>());
  parts.push_back(part<OutlierClassifierPart>());
  parts.push_back(part<NearestFeaturePart>());
  return parts;
}

}  // namespace

std::span<const PartKind> all_parts() {
  static const std::vector<PartKind> parts = list_parts();
  return parts;
}

std::span<const PartKind> default_parts() { return all_parts().subspan(kPartsOfOtherRecipes); }

const PartKind& part_named(std::string_view name) { return find_named(all_parts(), name, "part"); }

}  // namespace hrrp
