#include "experiment/feature_map.h"

#include "experiment/tsne.h"
#include "scores/boundary_score.h"

namespace hrrp {
namespace {

constexpr size_t kSample = 900;
constexpr size_t kNeighbors = 5;

// For each row of the sample, against the whole reference set.
std::vector<double> boundary_scores(const TrainedModel& model, ConstView references, std::span<const size_t> sample) {
  const BoundaryScore score({.rows = {.features = references},
                             .labels = model.references.classes,
                             .classes = model.classes.size(),
                             .k = kNeighbors});
  std::vector<double> scores;
  for (const Assessment& result : assess_all(
           score, {.features = gather(references, sample), .exclusion = {all_rows(references.rows()), sample}})) {
    scores.push_back(result.score);
  }
  return scores;
}

}  // namespace

FeatureMap::FeatureMap(const TrainedModel& model, const Dataset& test, const Outcomes& outcomes) {
  std::vector<Outcome> by_row = outcomes.all();
  std::ranges::sort(by_row, {}, &Outcome::row);
  std::vector<size_t> rows;
  for (const Outcome& outcome : gather(by_row, evenly_spaced(all_rows(by_row.size()), kSample))) {
    rows.push_back(outcome.row);
    points.push_back({.truth = outcome.truth});
  }
  Matrix features = model.recognizer().embed(test.select(rows).profiles());
  if (const ConstView references = model.recognizer().reference_features(); references.rows() > kNeighbors) {
    const std::vector<size_t> sample = evenly_spaced(all_rows(references.rows()), kSample);
    for (const size_t row : sample) points.push_back({.truth = model.references.classes[row], .is_training = true});
    for (const size_t i : boundary_points(boundary_scores(model, references, sample), model.reject_rate))
      points[rows.size() + i].on_boundary = true;
    features.append(gather(references, sample));
  }
  const Matrix places = tsne(features);
  for (size_t i = 0; i < points.size(); ++i) std::tie(points[i].x, points[i].y) = std::pair(places[i][0], places[i][1]);
}

}  // namespace hrrp
