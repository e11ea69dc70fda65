#include "profiles/nearest_profiles_part.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/statistics.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

constexpr size_t kShortlist = ProfileMatcher::kShortlist;

std::string numbered(std::string_view name, size_t index) { return fmt::format("{}{}", name, index); }

TwoViewRecognizer::Observer load_observer(const BundleReader& bundle, const RecognizerSizes& sizes) {
  TwoViewRecognizer::Observer observer{
      Preprocessor(sizes.geometry, load_preprocessing(bundle.section("preprocessing"))),
      ProfileMatcher(bundle.section("matcher"), sizes.geometry, sizes.reference_rows), bundle.count("k", 1, kShortlist),
      bundle.indices("labels", sizes.reference_rows, sizes.classes)};
  if (bundle.has("comparer")) observer.comparer.emplace(bundle.section("comparer"), sizes.geometry);
  for (size_t index = 0; index < bundle.count("members", 1, 64); ++index) {
    const BundleReader member = bundle.section(numbered("member", index));
    nn::Classifier network = nn::Classifier::load(member.section("network"), sizes.geometry.size(), sizes.classes + 1);
    NeighborIndex features(member.matrix("features", sizes.reference_rows, network.features.output_size()));
    observer.members.push_back({std::move(network), std::move(features)});
  }
  return observer;
}

}  // namespace

double TwoViewRecognizer::Fusion::score(const Views& views, const Covariates& covariates) const {
  double sum = 0;
  for (size_t view = 0; view < views.size(); ++view) {
    sum += weights[view] * trends[view].standardize(views[view], covariates);
  }
  return sum;
}

// Each class gains by how much nearer its nearest match is than the farthest match of the shortlist.
size_t TwoViewRecognizer::Fusion::classify(std::span<float> votes, std::span<const Neighbor> matches,
                                           std::span<const size_t> labels) const {
  while (!matches.empty() && std::isinf(matches.back().distance)) matches = matches.first(matches.size() - 1);
  for (size_t i = 0; i < matches.size(); ++i) {
    const size_t label = labels[matches[i].row];
    if (std::ranges::any_of(matches.first(i), [&](const Neighbor& nearer) { return labels[nearer.row] == label; }))
      continue;
    votes[label] +=
        static_cast<float>(profile_vote * (log_distance(matches.last(1), 1) - log_distance(matches.subspan(i), 1)));
  }
  return argmax(votes);
}

TwoViewRecognizer::TwoViewRecognizer(const BundleReader& bundle, const RecognizerSizes& sizes)
    : observer_(load_observer(bundle, sizes)),
      fusion_{.profile_vote = bundle.number("profile_vote"),
              .allowances = bundle.numbers("allowances", sizes.classes)} {
  std::ranges::copy(bundle.numbers("weights", fusion_.weights.size()), fusion_.weights.begin());
  for (size_t view = 0; view < fusion_.weights.size(); ++view) {
    fusion_.trends.emplace_back(bundle.section(numbered("trend", view)));
  }
}

void TwoViewRecognizer::save(const BundleWriter& bundle) const {
  save_preprocessing(preprocessor().steps(), bundle.section("preprocessing"));
  observer_.matcher.save(bundle.section("matcher"));
  if (observer_.comparer) observer_.comparer->save(bundle.section("comparer"));
  bundle.count("k", observer_.k);
  bundle.indices("labels", observer_.labels);
  bundle.count("members", observer_.members.size());
  for (size_t index = 0; index < observer_.members.size(); ++index) {
    const BundleWriter member = bundle.section(numbered("member", index));
    observer_.members[index].network.save(member.section("network"));
    member.matrix("features", observer_.members[index].features.references());
  }
  for (size_t view = 0; view < fusion_.trends.size(); ++view) {
    fusion_.trends[view].save(bundle.section(numbered("trend", view)));
  }
  bundle.numbers("weights", fusion_.weights);
  bundle.number("profile_vote", fusion_.profile_vote);
  bundle.numbers("allowances", fusion_.allowances);
}

void TwoViewRecognizer::observe(const Observer& observer, std::span<const Member> members, Exclusion exclusion,
                                std::span<const Assessment> started, Scratch& scratch) {
  const size_t rows = scratch.profiles.rows();
  const size_t classes = members.front().network.head.output_size() - 1;
  const double weight = share(1, members.size());
  scratch.matches.resize(rows * kShortlist);
  scratch.templates.resize(observer.comparer ? rows : 0, 2 * scratch.profiles.columns());
  observer.matcher.match(scratch.profiles, exclusion, scratch.matches, scratch.matching, scratch.templates);
  scratch.views.resize(rows);
  for (size_t row = 0; row < rows; ++row) {
    scratch.views[row] = {log_distance(std::span(scratch.matches).subspan(row * kShortlist), observer.k), 0, 0, 0};
    if (!observer.comparer) continue;
    scratch.views[row][3] = observer.comparer->score(scratch.profiles[row], scratch.templates[row],
                                                     started[row].noise_share, scratch.comparing);
  }
  scratch.votes.resize(rows, classes);
  std::ranges::fill(scratch.votes.values(), 0.0F);
  scratch.score.found.resize(rows);
  for (const Member& member : members) {
    run_network(member.network, scratch);
    for (size_t row = 0; row < rows; ++row) kernels::normalize(scratch.features[row]);
    member.features.search(scratch.features, 1, exclusion, scratch.score.found, scratch.score.search);
    for (size_t row = 0; row < rows; ++row) {
      const std::span<const float> known = scratch.class_scores[row].first(classes);
      kernels::add_scaled(known, static_cast<float>(weight), scratch.votes[row]);
      scratch.views[row][1] += weight * log_distance(std::span(scratch.score.found).subspan(row), 1);
      scratch.views[row][2] += weight * (scratch.class_scores[row][classes] - std::ranges::max(known));
    }
  }
}

void TwoViewRecognizer::assess(ConstView amplitudes, Exclusion exclusion, std::span<Assessment> results,
                               Scratch& scratch) const {
  preprocess(amplitudes, results, scratch);
  observe(observer_, observer_.members, exclusion, results, scratch);
  for (size_t row = 0; row < results.size(); ++row) {
    Assessment& result = results[row];
    const std::span<const Neighbor> matches = std::span(scratch.matches).subspan(row * kShortlist, kShortlist);
    result.set_neighbors(matches);
    result.nearest = fusion_.classify(scratch.votes[row], matches, observer_.labels);
    result.score = fusion_.score(scratch.views[row], Covariates::of(scratch.profiles[row], result.noise_share)) -
                   fusion_.allowances[result.nearest];
  }
}

Matrix TwoViewRecognizer::embed(ConstView amplitudes) const {
  return at_unit_length(features_of(observer_.members.front().network.features, amplitudes));
}

size_t TwoViewRecognizer::memory_bytes() const {
  size_t bytes = observer_.matcher.memory_bytes() + (observer_.comparer ? observer_.comparer->memory_bytes() : 0);
  for (const Member& member : observer_.members) {
    bytes += member.network.memory_bytes() + member.features.memory_bytes();
  }
  return bytes;
}

}  // namespace hrrp
