#include "report/comparison_report.h"

#include <fmt/ranges.h>

#include <ranges>
#include <set>

#include "core/statistics.h"
#include "core/text.h"
#include "report/data_report.h"
#include "report/open_set_report.h"
#include "report/scene_report.h"

namespace hrrp::report {
namespace {

// The results of one line, over the seeds.
struct Line {
  std::vector<const Result*> seeds;

  const Result& first() const { return *seeds.front(); }

  template <class Figure>
  std::vector<double> values(const Figure& figure) const {
    std::vector<double> all;
    for (const Result* result : seeds) all.push_back(std::invoke(figure, *result));
    return all;
  }
};

double auroc_of(const Result& result) { return result.metrics.auroc; }
double mean_auroc(const Line& line) { return mean(line.values(auroc_of)); }

// Seeds differ in their splits, so a mean over fewer of them could not be set beside the others.
std::vector<Line> lines_of(std::span<const Result> results) {
  std::vector<Line> lines;
  for (const Result& result : results) {
    if (!result.error.empty()) continue;
    const auto same = std::ranges::find_if(lines, [&](const Line& line) {
      return line.first().entry == result.entry && line.first().sweep == result.sweep &&
             line.first().setting == result.setting;
    });
    (same == lines.end() ? lines.emplace_back() : *same).seeds.push_back(&result);
  }
  std::erase_if(lines, [&](const Line& line) {
    return std::ranges::any_of(
        results, [&](const Result& result) { return !result.error.empty() && result.entry == line.first().entry; });
  });
  return lines;
}

// Half the 95% interval of the mean, by Student's t. Past the table, its expansion in 1 / n is good to 0.2%.
double half_interval(const std::vector<double>& values) {
  constexpr std::array kStudent{12.706, 4.303, 3.182, 2.776, 2.571, 2.447};
  if (values.size() < 2) return 0;
  const auto freedom = static_cast<double>(values.size() - 1);
  const double factor = values.size() - 2 < kStudent.size() ? kStudent[values.size() - 2]
                                                            : 1.96 + 2.37 / freedom + 2.82 / square(freedom);
  return factor * standard_deviation(values) / std::sqrt(freedom);
}

std::string summary(const std::vector<double>& values, double scale, int decimals) {
  const std::string centre = fixed(scale * mean(values), decimals);
  return values.size() < 2 || std::isnan(mean(values))
             ? centre
             : centre + " ± " + fixed(scale * half_interval(values), decimals);
}

// Methods down, and a column for each score and k that `wanted` accepts.
template <class Wanted>
Table auroc_table(const std::vector<Line>& lines, std::string name, std::string caption, const Wanted& wanted) {
  Table table{std::move(name), std::move(caption), {"method"}};
  for (const Line& line : lines) {
    const Entry& entry = line.first().entry;
    if (!wanted(entry)) continue;
    const std::string title = entry.score == "bdc" ? fmt::format("bdc, k = {}", entry.k) : entry.score;
    const auto column = static_cast<size_t>(std::ranges::find(table.header, title) - table.header.begin());
    if (column == table.header.size()) table.header.push_back(title);
    if (table.rows.empty() || table.rows.back()[0] != entry.method) table.rows.push_back({entry.method});
    for (std::vector<std::string>& row : table.rows) row.resize(table.header.size());
    table.rows.back()[column] = summary(line.values(auroc_of), 100, 2);
  }
  return table;
}

Table threshold_table(const std::vector<Line>& headline) {
  Table table{"decisions",
              "In percent. The default has its own threshold; every other rejects the reject rate of its training "
              "rows, as in the paper.",
              {"method", "OSCR", "right class", "known rejected", "unknown rejected", "macro F1"}};
  for (const Line& line : headline) {
    std::vector<std::string>& row = table.rows.emplace_back(1, line.first().entry.title());
    for (const auto metric :
         {&OpenSetMetrics::oscr, &OpenSetMetrics::closed_set_accuracy, &OpenSetMetrics::known_rejected,
          &OpenSetMetrics::unknown_rejected, &OpenSetMetrics::macro_f1}) {
      row.push_back(summary(line.values([&](const Result& result) { return result.metrics.*metric; }), 100, 1));
    }
  }
  return table;
}

Chart auroc_chart(const std::vector<Line>& ranked) {
  Chart chart{"auroc",
              "AUROC of each method, with its 95% interval where there are several seeds. Chance is 0.5.",
              {"AUROC"},
              {"method"}};
  Series means{"", Mark::points, 0, {}, {}, "mean"};
  for (const Line& line : std::views::reverse(ranked)) {
    const auto place = static_cast<double>(chart.y.categories.size());
    const double half = half_interval(line.values(auroc_of));
    chart.y.categories.push_back(line.first().entry.title());
    means.add(mean_auroc(line), place);
    if (half > 0)
      chart.series.push_back({"",
                              Mark::line,
                              0,
                              {std::max(means.x.back() - half, 0.0), std::min(means.x.back() + half, 1.0)},
                              {place, place},
                              "interval"});
  }
  chart.x.range = {std::floor(10 * std::min(std::ranges::min(means.x), 0.5)) / 10, 1};
  chart.series.push_back(std::move(means));
  return chart;
}

void describe_open_set(const Comparison& comparison, const Run& all, Document& document) {
  std::vector<Line> lines = lines_of(all.results);
  std::erase_if(lines, [](const Line& line) { return std::isnan(mean_auroc(line)); });
  if (lines.empty()) return;
  const Line& best = *std::ranges::max_element(lines, {}, mean_auroc);
  document.answer = fmt::format("{} has the highest AUROC, {:.4f}", best.first().entry.title(), mean_auroc(best));
  for (const Line& line : lines) {
    if (&line != &best && line.first().entry == Entry{"auto"})
      document.answer += fmt::format("; the default has {:.4f}", mean_auroc(line));
    if (&line != &best && line.first().entry == Entry{"ring", "bdc", 5})
      document.answer += fmt::format("; the published method (ring + bdc) has {:.4f}", mean_auroc(line));
  }
  document.answer += '.';
  const auto is_in_paper = [](const Entry& entry) { return entry.score == "native" || entry.score == "bdc"; };
  document.add(auroc_table(
      lines, "table-2", "AUROC in percent, by each method's own score and by the boundary coefficient on its features.",
      is_in_paper));
  const Table later = auroc_table(lines, "later-scores", "AUROC in percent, by later scores on the same networks.",
                                  std::not_fn(is_in_paper));
  if (!later.rows.empty()) document.add(later);
  std::erase_if(lines, [](const Line& line) {
    return line.first().entry.score != "native" && line.first().entry != Entry{line.first().entry.method, "bdc", 5};
  });
  document.add(threshold_table(lines));

  std::ranges::stable_sort(lines, std::greater(), mean_auroc);
  document.add(Heading{"The methods side by side; curves are of the first seed"});
  document.add(auroc_chart(lines));
  std::vector<std::pair<std::string, Curves>> curves;
  for (const Line& line : lines) {
    // All would be a tangle: the best, the default, the baseline, the published method, and each fifth of the rest.
    const Entry& entry = line.first().entry;
    const bool is_landmark =
        entry.method == "auto" || entry.method == "nearest-profile" || entry == Entry{"ring", "bdc", 5};
    if (is_landmark || lines.size() <= 7 || (&line - lines.data()) % 5 == 0)
      curves.emplace_back(entry.title(), line.first().curves);
  }
  add_curves(curves, document);
  const Trial trial = comparison.trial(0);
  if (!all.model) return add_profile_figures(trial.test, Preprocessor(trial.test.format.geometry, {}), document);
  Document own{"One model in detail",
               fmt::format("The first seed's model of {}.",
                           all.model->options.score.empty() ? "the default" : "the last loss above, with bdc")};
  add_evaluation_figures(*all.model, trial.test, Evaluation(*all.model, trial.test, {}, silent_monitor()), own);
  document.append(own, "model-");
}

void add_sweep(const std::vector<Line>& lines, size_t number, Document& document) {
  const Result& first = lines[0].first();
  Labels settings;
  for (const Line& line : lines) settings.push_back(line.first().setting);
  const Breakdown axis(
      first.quantity == "setting" || first.quantity.empty() ? first.sweep + " setting" : first.quantity,
      Column(Array{{settings.names().size()}, settings.names()}));
  Table table{
      fmt::format("sweep-{}", number), fmt::format("The rate on {}, by {}.", first.sweep, axis.name), {"method"}};
  table.header.insert(table.header.end(), settings.names().begin(), settings.names().end());
  Chart chart{table.name + "-figure", table.caption, axis_of(axis), {"rate", std::pair(0.0, 1.0)}};
  for (size_t begin = 0; begin < lines.size(); begin += axis.bins.size()) {
    const std::span<const Line> own = std::span(lines).subspan(begin, axis.bins.size());
    for (const auto figure : {&Result::rate, &Result::closed_rate}) {
      const std::string& method = own[0].first().entry.method;
      if (figure == &Result::closed_rate && method != "auto") continue;
      const std::string title = figure == &Result::rate ? method : method + ", not rejecting";
      table.rows.push_back({title});
      chart.series.push_back({title, axis.is_text ? Mark::points : Mark::line_and_points, chart.series.size()});
      for (size_t i = 0; i < own.size(); ++i) {
        table.rows.back().push_back(summary(own[i].values(figure), 1, 3));
        chart.series.back().add(axis.bins[i].middle, mean(own[i].values(figure)));
      }
    }
  }
  document.add(std::move(table));
  document.add(std::move(chart));
}

void describe_sweeps(const Comparison& comparison, const Run& all, Document& document) {
  const std::vector<Line> lines = lines_of(all.results);
  if (lines.empty()) return;
  std::map<std::string, std::vector<double>> rates;
  std::vector<std::string> sweeps;
  for (const Line& line : lines) {
    rates[line.first().entry.method].push_back(mean(line.values(&Result::rate)));
    if (std::ranges::count(sweeps, line.first().sweep) == 0) sweeps.push_back(line.first().sweep);
  }
  const auto best = std::ranges::max_element(rates, {}, [](const auto& method) { return mean(method.second); });
  document.answer = fmt::format("{} has the highest rate of rightly labelled targets, {:.3f} over all settings",
                                best->first, mean(best->second));
  if (best->first != "pi-dbscan" && rates.contains("pi-dbscan"))
    document.answer += fmt::format("; PI-DBSCAN as published has {:.3f}", mean(rates["pi-dbscan"]));
  document.answer += '.';
  for (size_t number = 1; const std::string& sweep : sweeps) {
    std::vector<Line> own = lines;
    std::erase_if(own, [&](const Line& line) { return line.first().sweep != sweep; });
    add_sweep(own, number++, document);
  }
  if (all.model) add_scene_examples(*all.model, comparison.trial(0).test, document);
}

std::string exact(double value) { return std::isnan(value) ? "" : fmt::format("{}", value); }

}  // namespace

Table results_table(const Comparison& comparison, std::span<const Result> results,
                    std::span<const std::vector<std::string>> unknown_classes) {
  Table table{.header = {"method", "score", "k", "seed"}};
  if (comparison.is_of_scenes()) {
    table.header = {"method", "seed", "test", "setting", "rate", "closed_rate", "count"};
  } else {
    for (const MetricName& metric : kOpenSetMetrics) table.header.emplace_back(metric.key);
    table.header.emplace_back("unknown_classes");
  }
  table.header.emplace_back("error");
  for (const Result& result : results) {
    const std::string seed = std::to_string(result.seed);
    std::vector<std::string>& row = table.rows.emplace_back();
    if (comparison.is_of_scenes()) {
      row = {result.entry.method, seed, result.sweep, result.setting, exact(result.rate), exact(result.closed_rate),
             exact(result.count)};
    } else {
      row = {result.entry.method, result.entry.score, result.entry.k > 0 ? std::to_string(result.entry.k) : "", seed};
      for (const MetricName& metric : kOpenSetMetrics) row.push_back(exact(result.metrics.*metric.value));
      row.push_back(fmt::format("{}", fmt::join(unknown_classes[result.seed - comparison.options().seed], "|")));
    }
    row.push_back(result.error);
  }
  return table;
}

Document describe_comparison(const Comparison& comparison, const Run& all,
                             std::span<const std::vector<std::string>> unknown_classes) {
  const ComparisonOptions& options = comparison.options();
  Document document{.title = "Comparison of methods",
                    .answer = "No method gave a result with every seed.",
                    .warnings = comparison.warnings()};
  document.warnings.insert(document.warnings.end(), all.warnings.begin(), all.warnings.end());
  document.preface =
      options.seeds > 1 ? fmt::format("Means of {} seeds, with 95% intervals of the mean", options.seeds) : "One seed";
  document.preface += comparison.has_given_test() ? "." : "; three tenths of the recordings are the test.";
  if (std::ranges::adjacent_find(unknown_classes, std::not_equal_to()) == unknown_classes.end() &&
      !unknown_classes[0].empty()) {
    document.preface += fmt::format(" Unknown classes: {}.", listed(unknown_classes[0], 30));
  } else if (!unknown_classes[0].empty()) {
    Table draws{"draws", "The unknown classes of each seed.", {"seed", "unknown classes"}};
    for (const std::vector<std::string>& names : unknown_classes)
      draws.rows.push_back({std::to_string(options.seed + draws.rows.size()), listed(names, names.size())});
    document.add(std::move(draws));
  }
  std::set<std::string> told;
  for (const Result& result : all.results) {
    const std::string failure = fmt::format("{} failed with seed {}, and is left out below: {}.", result.entry.method,
                                            result.seed, result.error);
    if (!result.error.empty() && told.insert(failure).second) document.add(failure);
  }
  (comparison.is_of_scenes() ? describe_sweeps : describe_open_set)(comparison, all, document);
  return document;
}

}  // namespace hrrp::report
