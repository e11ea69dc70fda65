#include "experiment/standings.h"

#include <map>
#include <set>

#include "core/statistics.h"

namespace hrrp {
namespace {

// The 97.5% point of Student's t. Past the table, its expansion in 1 / n is good to 0.4%.
double student_factor(size_t freedom) {
  constexpr std::array kStudent{12.706, 4.303, 3.182, 2.776, 2.571, 2.447};
  const auto n = static_cast<double>(freedom);
  return freedom <= kStudent.size() ? kStudent[freedom - 1]
                                    : 1.96 + 2.372 / n + 2.823 / square(n) + 2.556 / (n * n * n);
}

}  // namespace

Resampling Resampling::of(const Splitter& splitter) {
  if (splitter.given_test()) return {.repeats_one_test = true};
  // Without folds, three tenths are the test. A fold's own rows are not counted, since it may have borrowed some.
  Resampling resampling{.test_to_train = splitter.fold_count() > 0 ? share(1, splitter.fold_count() - 1) : share(3, 7)};
  if (splitter.leaves_one_out()) resampling.most_freedom = splitter.fold_count() - 1;
  return resampling;
}

Estimate Resampling::estimate(std::vector<double> values, double least) const {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  const double centre = mean(values);
  if (values.size() < 2 || (repeats_one_test && std::ranges::min(values) == std::ranges::max(values))) return {centre};
  const auto n = static_cast<double>(values.size());
  const double variance = square(standard_deviation(values)) * n / (n - 1);
  const double half =
      student_factor(std::min(values.size() - 1, most_freedom)) * std::sqrt(variance * (1 / n + test_to_train));
  return {centre, std::max(centre - half, least), std::min(centre + half, 1.0)};
}

std::vector<double> Line::values(const Metric& metric) const {
  std::vector<double> all;
  for (const Result* result : results) all.push_back(metric(*result));
  return all;
}

std::vector<Line> lines_of(std::span<const Result> results) {
  // A failure with all the training rows names no setting, and takes those of its tests with it.
  std::set<std::array<std::string, 3>> failed;
  for (const Result& result : results) {
    if (!result.error.empty()) failed.insert({result.entry.title(), result.quantity, result.setting});
  }
  std::map<std::array<std::string, 4>, size_t> places;
  std::vector<Line> lines;
  for (const Result& result : results) {
    const std::string title = result.entry.title();
    if (failed.contains({title, "", ""}) || failed.contains({title, result.quantity, result.setting})) continue;
    const auto [place, is_new] =
        places.try_emplace({title, result.test_file, result.quantity, result.setting}, lines.size());
    if (is_new) lines.emplace_back();
    lines[place->second].results.push_back(&result);
  }
  return lines;
}

std::vector<Standing> ranked(std::vector<Standing> standings, const Resampling& resampling) {
  for (Standing& standing : standings) standing.estimate = resampling.estimate(standing.values);
  std::erase_if(standings, [](const Standing& standing) { return std::isnan(standing.estimate.mean); });
  std::ranges::stable_sort(standings, std::greater(), [](const Standing& standing) { return standing.estimate.mean; });
  for (size_t i = 1; i < standings.size(); ++i) {
    // Files of scores may have more seeds than our methods, or fewer.
    std::vector<double> differences(std::min(standings[0].values.size(), standings[i].values.size()));
    for (size_t split = 0; split < differences.size(); ++split)
      differences[split] = standings[0].values[split] - standings[i].values[split];
    standings[i].behind = resampling.estimate(differences, -1);
  }
  return standings;
}

std::vector<Standing> ranked(std::span<const Line> lines, const Metric& metric, const Resampling& resampling) {
  std::vector<Standing> standings;
  for (const Line& line : lines) standings.push_back({&line.entry(), line.values(metric)});
  return ranked(std::move(standings), resampling);
}

}  // namespace hrrp
