#include "experiment/feature_map.h"

#include "experiment/tsne.h"
#include "scores/boundary_score.h"

namespace hrrp {
namespace {

constexpr size_t kSample = 900;
constexpr size_t kNeighbors = 5;

// For each row of the sample, against the whole bank.
std::vector<double> boundary_scores(const TrainedModel& model, ConstView bank, std::span<const size_t> sample) {
  const BoundaryScore score(
      {.rows = {.features = bank}, .labels = model.bank.classes, .classes = model.classes.size(), .k = kNeighbors});
  std::vector<double> scores;
  for (const Assessment& result :
       assess_all(score, {.features = gather(bank, sample), .exclusion = {all_rows(bank.rows()), sample}})) {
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
  Matrix features = model.detector->embed(gather(test.amplitudes, rows));
  if (const ConstView bank = model.detector->bank_features(); bank.rows() > kNeighbors) {
    const std::vector<size_t> sample = evenly_spaced(all_rows(bank.rows()), kSample);
    for (const size_t row : sample) points.push_back({.truth = model.bank.classes[row], .is_training = true});
    for (const size_t i : boundary_points(boundary_scores(model, bank, sample), model.reject_rate))
      points[rows.size() + i].on_boundary = true;
    features.append(gather(bank, sample));
  }
  const Matrix places = tsne(features);
  for (size_t i = 0; i < points.size(); ++i) std::tie(points[i].x, points[i].y) = std::pair(places[i][0], places[i][1]);
}

}  // namespace hrrp
