#include "profiles/nearest_profiles_part.h"

#include <fmt/format.h>

#include "core/text.h"

namespace hrrp {
namespace {

// Without the reference set's amplitudes, the part stores the preprocessed profiles itself.
Matrix stored_profiles(const BundleReader& bundle, const PartContext& context) {
  if (context.references.has_profiles()) return context.preprocessor.apply(context.references.profiles.amplitudes);
  return bundle.matrix("matcher/profiles", context.sizes.reference_rows, context.sizes.geometry.size());
}

}  // namespace

NearestProfilesPart::NearestProfilesPart(const PartTraining& training)
    : matcher_(training.preprocessor.apply(training.references.profiles.amplitudes), training.geometry(),
               training.matching.shifts),
      k_(training.matching.k),
      labels_(training.references.labels) {}

NearestProfilesPart::NearestProfilesPart(const BundleReader& bundle, const PartContext& context)
    : matcher_(bundle.section("matcher"), stored_profiles(bundle, context), context.sizes.geometry),
      k_(bundle.count("k", 1, ProfileMatcher::kShortlist)),
      labels_(context.references.labels),
      stores_profiles_(!context.references.has_profiles()) {}

void NearestProfilesPart::save(const BundleWriter& bundle) const {
  matcher_.save(bundle.section("matcher"));
  if (stores_profiles_) bundle.matrix("matcher/profiles", matcher_.profiles());
  bundle.count("k", k_);
}

void NearestProfilesPart::assess(const PartInput& input, std::span<Assessment> results, View classes,
                                 AnyScratch& scratch) const {
  auto& work = scratch.get<Matches>();
  work.matcher = &matcher_;
  work.fits.resize(results.size() * ProfileMatcher::kShortlist);
  matcher_.match(input.preprocessed, input.exclusion, work.fits, work.matching);
  for (size_t row = 0; row < results.size(); ++row) {
    std::span<const ProfileMatcher::Fit> fits = work.of(row);
    results[row].score = log_distance(fits, k_);
    for (size_t i = 0; i < results[row].neighbors.size(); ++i) results[row].neighbors[i] = fits[i].match;
    while (!fits.empty() && std::isinf(fits.back().match.distance)) fits = fits.first(fits.size() - 1);
    if (fits.empty()) continue;
    const double farthest = log_distance(fits.last(1), 1);
    for (size_t i = 0; i < fits.size(); ++i) {
      float& gain = classes[row][labels_[fits[i].match.row]];
      if (gain == 0) gain = static_cast<float>(farthest - log_distance(fits.subspan(i), 1));
    }
  }
}

std::string NearestProfilesPart::describe() const {
  return fmt::format("the {}{}", k_ == 1 ? "nearest training profile" : counted(k_, "nearest training profile"),
                     matcher_.shifts() > 0 ? fmt::format(", at shifts of up to {} cells", matcher_.shifts()) : "");
}

}  // namespace hrrp
