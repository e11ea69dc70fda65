#include "experiment/outcomes.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "metrics/open_set.h"

namespace hrrp {

Outcomes::Outcomes(std::vector<std::string> known_classes, const Labels& labels,
                   std::span<const RowPrediction> predictions)
    : classes_(std::move(known_classes)), known_classes_(classes_.size()) {
  std::vector<size_t> codes;
  for (const std::string& name : labels.names()) {
    codes.push_back(static_cast<size_t>(std::ranges::find(classes_, name) - classes_.begin()));
    if (codes.back() == classes_.size()) classes_.push_back(name);
  }
  for (size_t row = 0; row < predictions.size(); ++row) {
    const RowPrediction& prediction = predictions[row];
    require(!prediction.is_scored() || !std::isnan(prediction.score), "the score of row {} is not a number", row);
    if (!prediction.is_scored() || labels.codes()[row] == Labels::kMissing) continue;
    all_.push_back({row, codes[labels.codes()[row]], prediction.nearest, prediction.score,
                    prediction.verdict == Verdict::unknown});
  }
  require(!all_.empty(), "no row is both valid and labelled");
  std::ranges::stable_sort(all_, {}, &Outcome::score);
}

std::vector<std::string> Outcomes::unknown_classes() const {
  return {classes_.begin() + static_cast<std::ptrdiff_t>(known_classes_), classes_.end()};
}

size_t Outcomes::known_count() const {
  return static_cast<size_t>(std::ranges::count_if(all_, [&](const Outcome& outcome) { return is_known(outcome); }));
}

double Outcomes::f1_of(std::span<const Outcome> some) const {
  std::vector<size_t> truth;
  std::vector<size_t> given;
  for (const Outcome& outcome : some) {
    truth.push_back(std::min(outcome.truth, known_classes_));
    given.push_back(outcome.rejected ? known_classes_ : outcome.nearest);
  }
  const bool has_unknowns = std::ranges::count(truth, known_classes_) > 0;
  return metrics::macro_f1(truth, given, known_classes_ + 1,
                           has_unknowns ? std::nullopt : std::optional(known_classes_));
}

OpenSetMetrics Outcomes::metrics_of(std::span<const Outcome> some) const {
  std::array<std::vector<double>, 2> scores;
  std::array<size_t, 2> rejected{};
  std::vector<double> correct;
  for (const Outcome& outcome : some) {
    const size_t kind = is_known(outcome) ? 0 : 1;
    scores[kind].push_back(outcome.score);
    rejected[kind] += outcome.rejected ? 1 : 0;
    if (outcome.nearest == outcome.truth) correct.push_back(outcome.score);
  }
  const auto& [known, unknown] = scores;
  OpenSetMetrics result{.closed_set_accuracy = share(correct.size(), known.size()),
                        .known_rejected = share(rejected[0], known.size()),
                        .unknown_rejected = share(rejected[1], unknown.size()),
                        .macro_f1 = f1_of(some),
                        .openness = metrics::openness(known_classes_, classes_.size())};
  if (known.empty() || unknown.empty()) return result;
  result.auroc = metrics::auroc(known, unknown);
  result.oscr = metrics::oscr(correct, known.size(), unknown);
  result.unknowns_accepted_at_95 = metrics::unknowns_accepted_at_95(known, unknown);
  result.knowns_rejected_at_95 = metrics::knowns_rejected_at_95(known, unknown);
  return result;
}

std::pair<OpenSetMetrics, OpenSetMetrics> Outcomes::intervals(std::span<const size_t> recordings, Random random) const {
  constexpr size_t kResamples = 200;
  std::array<std::set<size_t>, 2> kinds;
  for (const Outcome& outcome : all_) kinds[is_known(outcome) ? 0 : 1].insert(recordings[outcome.row]);
  std::pair<OpenSetMetrics, OpenSetMetrics> ends;
  if (kinds[0].size() == 1 || kinds[1].size() == 1) return ends;
  std::vector<OpenSetMetrics> results(kResamples);
  parallel_for(kResamples, [&](size_t index) {
    Random draws = random.stream(index);
    std::vector<size_t> copies(std::ranges::max(recordings) + 1);
    for (const std::set<size_t>& kind : kinds) {
      const std::vector<size_t> members(kind.begin(), kind.end());
      for (size_t i = 0; i < members.size(); ++i) ++copies[members[draws.below(members.size())]];
    }
    std::vector<Outcome> resample;
    resample.reserve(2 * all_.size());
    for (const Outcome& outcome : all_) resample.insert(resample.end(), copies[recordings[outcome.row]], outcome);
    results[index] = metrics_of(resample);
  });
  for (const MetricName& metric : kOpenSetMetrics) {
    std::vector<double> values(kResamples);
    std::ranges::transform(results, values.begin(), metric.value);
    if (std::isnan(mean(values)) || metric.value == &OpenSetMetrics::openness) continue;
    ends.first.*metric.value = select_quantile(values, 0.025);
    ends.second.*metric.value = select_quantile(values, 0.975);
  }
  return ends;
}

std::vector<std::vector<size_t>> Outcomes::confusion() const {
  std::vector counts(classes_.size(), std::vector<size_t>(known_classes_ + 1));
  for (const Outcome& outcome : all_) ++counts[outcome.truth][outcome.rejected ? known_classes_ : outcome.nearest];
  return counts;
}

Curves Outcomes::curves() const {
  if (known_count() == 0 || known_count() == all_.size()) return {};
  return {acceptance_curve(false), acceptance_curve(true), f1_against_openness(), f1_against_threshold()};
}

Curve Outcomes::acceptance_curve(bool needs_right_class) const {
  constexpr double kLeastStep = 0.004;
  const size_t known = known_count();
  Curve curve{{0}, {0}};
  size_t unknown_accepted = 0;
  size_t known_accepted = 0;
  for (size_t i = 0; i < all_.size(); ++i) {
    unknown_accepted += is_known(all_[i]) ? 0 : 1;
    known_accepted += is_known(all_[i]) && (!needs_right_class || all_[i].nearest == all_[i].truth) ? 1 : 0;
    const double x = share(unknown_accepted, all_.size() - known);
    const double y = share(known_accepted, known);
    const bool is_last = i + 1 == all_.size();
    if (!is_last && (all_[i + 1].score == all_[i].score || x - curve.x.back() + y - curve.y.back() < kLeastStep))
      continue;
    curve.x.push_back(x);
    curve.y.push_back(y);
  }
  return curve;
}

Curve Outcomes::f1_against_openness() const {
  Curve curve;
  for (const size_t added : evenly_spaced(all_rows(classes_.size() - known_classes_), 40)) {
    std::vector<Outcome> some = all_;
    std::erase_if(some, [&](const Outcome& outcome) { return outcome.truth > known_classes_ + added; });
    curve.x.push_back(metrics::openness(known_classes_, known_classes_ + added + 1));
    curve.y.push_back(f1_of(some));
  }
  return curve;
}

Curve Outcomes::f1_against_threshold() const {
  std::vector<double> known;
  for (const Outcome& outcome : all_) {
    if (is_known(outcome)) known.push_back(outcome.score);
  }
  Curve curve;
  std::vector<Outcome> moved = all_;
  for (size_t percent = 50; percent <= 100; ++percent) {
    const double threshold = known[(known.size() - 1) * percent / 100];
    for (Outcome& outcome : moved) outcome.rejected = outcome.score > threshold;
    curve.x.push_back(share(percent, 100));
    curve.y.push_back(f1_of(moved));
  }
  return curve;
}

}  // namespace hrrp
