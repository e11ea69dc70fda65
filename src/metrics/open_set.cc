#include "metrics/open_set.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/statistics.h"

namespace hrrp::metrics {
namespace {

std::vector<double> sorted(Scores scores) {
  require(std::ranges::none_of(scores, [](double score) { return std::isnan(score); }), "a score is not a number");
  std::vector<double> result(scores.begin(), scores.end());
  if (!std::ranges::is_sorted(result)) std::ranges::sort(result);
  return result;
}

void require_both(size_t known, size_t unknown) {
  require(known > 0 && unknown > 0, "this metric needs known and unknown scores, and has {} and {}", known, unknown);
}

// The fewest of `count` items that are 95% of them.
size_t most_of(size_t count) { return (95 * count + 99) / 100; }

}  // namespace

double oscr(Scores correct, size_t known_count, Scores unknown) {
  require_both(known_count, unknown.size());
  const std::vector<double> lower = sorted(correct);
  size_t below = 0;
  size_t not_above = 0;
  double half_pairs = 0;
  for (const double score : sorted(unknown)) {
    while (below < lower.size() && lower[below] < score) ++below;
    while (not_above < lower.size() && lower[not_above] <= score) ++not_above;
    half_pairs += static_cast<double>(below + not_above);
  }
  return half_pairs / 2 / static_cast<double>(known_count) / static_cast<double>(unknown.size());
}

double auroc(Scores known, Scores unknown) { return oscr(known, known.size(), unknown); }

double unknowns_accepted_at_95(Scores known, Scores unknown) {
  require_both(known.size(), unknown.size());
  const double highest_accepted = sorted(known)[most_of(known.size()) - 1];
  const auto accepted = std::ranges::count_if(unknown, [&](double score) { return score <= highest_accepted; });
  return share(static_cast<size_t>(accepted), unknown.size());
}

double knowns_rejected_at_95(Scores known, Scores unknown) {
  require_both(known.size(), unknown.size());
  const double lowest_rejected = sorted(unknown)[unknown.size() - most_of(unknown.size())];
  const auto rejected = std::ranges::count_if(known, [&](double score) { return score >= lowest_rejected; });
  return share(static_cast<size_t>(rejected), known.size());
}

double openness(size_t known_classes, size_t test_classes) {
  return 1 - std::sqrt(share(2 * known_classes, known_classes + test_classes));
}

// F1 = 2 hits / (rows that are of the class + rows given it).
double macro_f1(std::span<const size_t> truth, std::span<const size_t> predicted, size_t classes,
                std::optional<size_t> left_out) {
  require(truth.size() == predicted.size(), "there are {} true labels and {} predicted", truth.size(),
          predicted.size());
  std::vector<size_t> hits(classes);
  std::vector<size_t> mentions(classes);
  for (size_t row = 0; row < truth.size(); ++row) {
    ++mentions[truth[row]];
    ++mentions[predicted[row]];
    if (truth[row] == predicted[row]) ++hits[truth[row]];
  }
  std::vector<double> scores;
  for (size_t c = 0; c < classes; ++c) {
    if (mentions[c] > 0 && c != left_out) scores.push_back(share(2 * hits[c], mentions[c]));
  }
  return mean(scores);
}

}  // namespace hrrp::metrics
