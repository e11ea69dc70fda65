#include "scores/score.h"

#include "core/parallel.h"
#include "core/statistics.h"
#include "core/table.h"
#include "data/labels.h"
#include "neighbors/principal_axes.h"
#include "scores/boundary_score.h"
#include "scores/evm_score.h"
#include "scores/guided_score.h"
#include "scores/logit_scores.h"
#include "scores/mahalanobis_score.h"
#include "scores/nearest_row_score.h"
#include "scores/one_class_score.h"
#include "scores/openmax_score.h"
#include "scores/reconstruction_score.h"
#include "scores/vim_score.h"

namespace hrrp {
namespace {

using Needs = ScoreNeeds;

struct ScoreEntry {
  std::string_view name;
  ScoreTraits traits;
  std::unique_ptr<Score> (*fit)(const ScoreFitting& fitting);
  std::unique_ptr<Score> (*load)(const BundleReader& bundle, const ScoreSizes& sizes);
};

template <class Kind, auto... Variant>
std::unique_ptr<Score> fit(const ScoreFitting& fitting) {
  if constexpr (std::is_constructible_v<Kind, const ScoreFitting&, decltype(Variant)...>) {
    return std::make_unique<Kind>(fitting, Variant...);
  } else {
    return std::make_unique<Kind>(Variant...);
  }
}

template <class Kind, auto... Variant>
constexpr ScoreEntry entry(std::string_view name, ScoreTraits traits = {}) {
  return {name, traits, fit<Kind, Variant...>,
          [](const BundleReader& bundle, const ScoreSizes& sizes) -> std::unique_ptr<Score> {
            return std::make_unique<Kind>(bundle, sizes);
          }};
}

constexpr std::array kScores{
    entry<BoundaryScore>("bdc", {.needs = Needs::features, .has_index = true, .takes_k = true}),
    entry<LogitScore>("native"),
    entry<LogitScore, LogitScore::Rule::max_softmax>("max-softmax"),
    entry<LogitScore, LogitScore::Rule::max_logit>("max-logit"),
    entry<LogitScore, LogitScore::Rule::energy>("energy"),
    entry<OpenMaxScore>("openmax"),
    entry<EvmScore>("evm", {Needs::features}),
    entry<OneClassScore>("ocsvm", {Needs::features}),
    entry<PerClassScore>("ocsvm-per-class", {Needs::features}),
    entry<ReconstructionScore, false>("ae", {Needs::profiles}),
    entry<ReconstructionScore, true>("aae", {Needs::profiles}),
    entry<DeepKnnScore>("knn", {.needs = Needs::features, .has_index = true, .takes_k = true}),
    entry<MahalanobisScore, false>("mahalanobis", {Needs::features}),
    entry<MahalanobisScore, true>("relative-mahalanobis", {Needs::features}),
    entry<VimScore>("vim"),
    entry<GuidedScore>("nnguide", {.has_index = true}),
    entry<NearestProfileScore>("nearest-profile", {.needs = Needs::profiles, .has_index = true, .uses_network = false}),
};

}  // namespace

void Assessment::set_neighbors(std::span<const Neighbor> found) {
  neighbors.fill(kNone);
  std::ranges::copy(found.first(std::min(found.size(), neighbors.size())), neighbors.begin());
}

std::vector<std::string> score_names() { return names_in(kScores); }

ScoreTraits traits_of_score(std::string_view name) { return find_named(kScores, name, "score").traits; }

std::unique_ptr<Score> fit_score(std::string_view name, const ScoreFitting& fitting) {
  return find_named(kScores, name, "score").fit(fitting);
}

std::unique_ptr<Score> load_score(std::string_view name, const BundleReader& bundle, const ScoreSizes& sizes) {
  return find_named(kScores, name, "score").load(bundle, sizes);
}

std::vector<Assessment> assess_all(const Score& score, const Activations& batch) {
  std::vector<Assessment> results(std::max(batch.features.rows(), batch.profiles.rows()));
  parallel_chunks(results.size(), 1024, [&](size_t begin, size_t end) {
    const auto part = [&](ConstView rows) { return rows.empty() ? rows : rows.slice(begin, end); };
    const Activations chunk{part(batch.profiles), part(batch.features), part(batch.class_scores),
                            batch.exclusion.slice(begin, end)};
    for (size_t i = 0; i < chunk.class_scores.rows(); ++i) results[begin + i].nearest = argmax(chunk.class_scores[i]);
    Score::Scratch scratch;
    score.assess(chunk, std::span(results).subspan(begin, end - begin), scratch);
  });
  return results;
}

void require_neighbors(size_t k, size_t rows) {
  require(k >= 1 && k < rows, "k = {} neighbours need more than {} training rows, and there are n = {}", k, k, rows);
}

Matrix class_means(ConstView rows, std::span<const size_t> labels, size_t classes) {
  Matrix means(classes, rows.columns(), 0);
  const std::vector<std::vector<size_t>> members = rows_by_code(labels, classes);
  for (size_t c = 0; c < classes; ++c) {
    if (!members[c].empty()) std::ranges::copy(mean_row(gather(rows, members[c]))[0], means[c].begin());
  }
  return means;
}

}  // namespace hrrp
