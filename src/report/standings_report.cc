#include "report/standings_report.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace hrrp::report {
namespace {

constexpr std::pair<double, double> kPercents{0, 100};

std::vector<const Standing*> best_and_main(std::span<const Standing> standings) {
  std::vector<const Standing*> shown;
  for (const Standing& standing : standings) {
    if (shown.empty() || standing.entry->is_main) shown.push_back(&standing);
  }
  return shown;
}

// A title may hold a comma, so semicolons stand between them.
std::string titles_of(std::span<const std::string> titles) {
  constexpr std::size_t kNamed = 3;
  const std::string named = fmt::format("{}", fmt::join(titles.first(std::min(titles.size(), kNamed)), "; "));
  return titles.size() > kNamed ? fmt::format("{}; and {} more", named, titles.size() - kNamed) : named;
}

}  // namespace

std::string text_of(const Estimate& estimate, int decimals) {
  const auto part = [&](double share) { return fixed(100 * share, decimals); };
  if (std::isnan(estimate.low)) return part(estimate.mean);
  return fmt::format("{} ({} to {})", part(estimate.mean), part(estimate.low), part(estimate.high));
}

std::string headline_of(std::span<const Standing> standings, const Criterion& criterion, std::string_view scope) {
  const auto value_of = [](const Standing& standing) { return fixed(100 * standing.estimate.mean, 2) + '%'; };
  const std::string best = standings[0].entry->title();
  std::vector<std::string> rivals;
  bool is_tested = false;
  std::string others;
  for (const Standing& other : standings.subspan(1)) {
    if (!other.is_shown_worse()) rivals.push_back(other.entry->title());
    is_tested = is_tested || !std::isnan(other.behind.low);
    if (!other.entry->known_as.empty()) {
      others += fmt::format(" {} ({}) has {}.", other.entry->known_as, other.entry->title(), value_of(other));
    }
  }
  if (standings.size() == 1) return fmt::format("The {} of {} is {}.", criterion.name, best, value_of(standings[0]));
  if (rivals.empty()) {
    return fmt::format("The best method is {}: its {} of {} is higher than every other's, paired {}.{}", best,
                       criterion.name, value_of(standings[0]), scope, others);
  }
  const std::string doubt = is_tested ? "the splits do not show that it beats " + titles_of(rivals)
                                      : "one measurement of each method cannot test a difference";
  return fmt::format("The highest {} is {}, of {}, but no winner is shown: {}.{}", criterion.name,
                     value_of(standings[0]), best, doubt, others);
}

Table ranking_table(std::span<const Standing> standings, const Criterion& criterion) {
  Table table{
      "ranking-" + criterion.key,
      fmt::format("The {} in percent, and how far it is behind the first line's on the same splits.", criterion.name),
      {"method", criterion.name, "behind the first", "shown to be worse"},
      {},
      {Better::neither, Better::higher}};
  for (const Standing* standing : best_and_main(standings)) {
    const char* verdict = standing->is_shown_worse() ? "yes" : std::isnan(standing->behind.low) ? "not tested" : "no";
    table.rows.push_back({standing->entry->title(), text_of(standing->estimate, 2), text_of(standing->behind, 2),
                          table.rows.empty() ? "" : verdict});
  }
  return table;
}

Chart ranking_chart(std::span<const Standing> standings, const Criterion& criterion) {
  Chart chart{
      criterion.key, fmt::format("The {} of each method.", criterion.name), {criterion.name + " (%)", kPercents}};
  Series splits{"each split", Mark::points};
  Series means{"mean", Mark::points, 0};
  const std::vector<const Standing*> shown = best_and_main(standings);
  for (const Standing* standing : std::views::reverse(shown)) {
    const auto place = static_cast<double>(chart.y.categories.size());
    const auto& [mean, low, high] = standing->estimate;
    chart.y.categories.push_back(standing->entry->title());
    means.add(100 * mean, place);
    for (const double value : standing->values) {
      if (standing->values.size() > 1) splits.add(100 * value, place);
    }
    if (std::isnan(low)) continue;
    chart.series.push_back(
        {chart.series.empty() ? "95% interval" : "", Mark::line, 0, {100 * low, 100 * high}, {place, place}});
  }
  if (!splits.x.empty()) chart.series.insert(chart.series.begin(), std::move(splits));
  if (chart.series.empty()) means.name_in_table = std::exchange(means.label, "");
  chart.series.push_back(std::move(means));
  return chart;
}

Chart SweepFigure::chart() const {
  constexpr std::size_t kMostBands = 4;  // More would hide each other.
  Chart result{name + "-figure", caption, x, {metric_name + " (%)", kPercents}};
  const bool is_line = x.categories.empty() && places.size() > 1;
  for (const SweepCurve& curve : curves) {
    Series line{curve.title, is_line ? Mark::line_and_points : Mark::points, curve.style};
    Series low{.style = curve.style};
    Series high;
    for (std::size_t i = 0; i < places.size(); ++i) {
      line.add(places[i], 100 * curve.estimates[i].mean);
      if (std::isnan(curve.estimates[i].low)) continue;
      low.add(places[i], 100 * curve.estimates[i].low);
      high.add(places[i], 100 * curve.estimates[i].high);
    }
    result.series.push_back(std::move(line));
    if (is_line && curves.size() <= kMostBands && low.x.size() > 1)
      result.series.insert(result.series.begin(), Series::between(low, high, curve.title + ", 95% interval"));
  }
  if (result.series.size() > curves.size()) result.caption += " The bands are 95% intervals.";
  return result;
}

Table SweepFigure::table() const {
  Table result{name, caption, {"method"}, {}, std::vector(1 + settings.size(), Better::higher)};
  result.better[0] = Better::neither;
  result.header.insert(result.header.end(), settings.begin(), settings.end());
  for (const SweepCurve& curve : curves) {
    std::vector<std::string>& row = result.rows.emplace_back(1, curve.title);
    for (const Estimate& estimate : curve.estimates) row.push_back(text_of(estimate, 1));
  }
  return result;
}

}  // namespace hrrp::report
