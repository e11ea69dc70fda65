#include "core/table.h"
#include "profiles/nearest_feature_part.h"
#include "profiles/nearest_profiles_part.h"
#include "profiles/network_score_part.h"
#include "profiles/outlier_classifier_part.h"
#include "profiles/part.h"
#include "profiles/residual_network_part.h"

namespace hrrp {
namespace {

template <class Kind>
constexpr PartKind part(std::string_view name = Kind::kName) {
  return {name, Kind::kTraits,
          [](const PartTraining& training) -> std::shared_ptr<const Part> { return std::make_shared<Kind>(training); },
          [](const BundleReader& bundle, const PartContext& context) -> std::shared_ptr<const Part> {
            return std::make_shared<Kind>(bundle, context);
          }};
}

// The first is the published method. The default tries all the others.
constexpr std::array kParts{
    part<NetworkScorePart>(),   part<NearestProfilesPart>(), part<OutlierClassifierPart>(),
    part<NearestFeaturePart>(), part<ResidualNetworkPart>(),
};

}  // namespace

const PartKind& part_named(std::string_view name) { return find_named(kParts, name, "part"); }

std::span<const PartKind> default_parts() { return std::span(kParts).subspan(1); }

}  // namespace hrrp
