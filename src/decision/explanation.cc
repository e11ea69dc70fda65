#include "decision/explanation.h"

#include "core/error.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/vector.h"
#include "profiles/nearest_profiles_part.h"

namespace hrrp {

bool can_explain(const TrainedModel& model) {
  return !model.separates_targets() && find_part(model.recognizer().parts(), NearestProfilesPart::name()) != nullptr;
}

Explanation explain(const TrainedModel& model, const ProfileBatch& batch) {
  require(can_explain(model),
          "this model does not match whole profiles, so it cannot say which cells decided; the default recipe can");
  const Recognizer& recognizer = model.recognizer();
  const ProfileMatcher& matcher =
      member_of<NearestProfilesPart>(recognizer.parts(), NearestProfilesPart::name(), 0).matcher();
  const Geometry geometry = recognizer.preprocessor().geometry();
  const size_t first_cell = recognizer.conditioning().live_cells.value_or(Gate()).begin;
  const Matrix blank(batch.rows(), batch.amplitudes.columns(), NAN);
  Explanation explanation{blank, blank, blank, std::vector<size_t>(batch.rows())};
  const std::vector<size_t> valid = valid_rows(batch.amplitudes);
  parallel_chunks(valid.size(), 64, [&](size_t begin, size_t end) {
    AnyScratch scratch;
    auto& preprocessing = scratch.get<Preprocessor::Scratch>();
    auto& matching = scratch.get<ProfileMatcher::Scratch>();
    std::vector<ProfileMatcher::Fit> fits(ProfileMatcher::kShortlist);
    std::vector<float> templates(2 * geometry.size());
    for (const size_t row : std::span(valid).subspan(begin, end - begin)) {
      const std::span<const float> profile = recognizer.preprocessor().apply(
          recognizer.conditioned(batch.slice(row, row + 1), scratch).amplitudes[0], preprocessing);
      matcher.match({profile.data(), 1, profile.size()}, {}, fits, matching);
      matcher.write_templates(fits, matching, templates);
      explanation.nearest[row] = fits[0].match.row;
      const float distance = kernels::squared_distance(profile, templates);
      for (Matrix* matrix : {&explanation.profiles, &explanation.matches, &explanation.shares})
        std::ranges::fill((*matrix)[row], 0.0F);
      for (size_t i = 0; i < geometry.size(); ++i) {
        const size_t cell = i / geometry.cells * model.format.geometry.cells + first_cell + i % geometry.cells;
        const size_t place = (i + preprocessing.shift) % geometry.cells * geometry.channels + i / geometry.cells;
        explanation.profiles[row][cell] = profile[place];
        explanation.matches[row][cell] = templates[place];
        explanation.shares[row][cell] = distance > 0 ? square(profile[place] - templates[place]) / distance : 0;
      }
    }
  });
  return explanation;
}

}  // namespace hrrp
