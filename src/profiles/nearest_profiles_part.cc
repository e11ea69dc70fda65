#include "profiles/nearest_profiles_part.h"

#include <fmt/format.h>

#include "core/text.h"

namespace hrrp {
namespace {

Matrix preprocessed_references(const PartTraining& training) {
  if (training.reference_rows.size() == training.data.rows())
    return training.preprocessor.apply(training.data.amplitudes);
  return training.preprocessor.apply(gather(training.data.amplitudes, training.reference_rows));
}

}  // namespace

NearestProfilesPart::NearestProfilesPart(const PartTraining& training)
    : matcher_(preprocessed_references(training), training.geometry(), training.matching.shifts),
      k_(training.matching.k),
      labels_(gather(training.data.labels.codes(), training.reference_rows)) {}

NearestProfilesPart::NearestProfilesPart(const BundleReader& bundle, const PartContext& context)
    : matcher_(bundle.section("matcher"), context.sizes.geometry, context.sizes.reference_rows),
      k_(bundle.count("k", 1, ProfileMatcher::kShortlist)),
      labels_(context.reference_labels.begin(), context.reference_labels.end()) {}

void NearestProfilesPart::save(const BundleWriter& bundle) const {
  matcher_.save(bundle.section("matcher"));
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
