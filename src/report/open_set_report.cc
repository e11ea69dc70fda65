#include "report/open_set_report.h"

#include "core/statistics.h"
#include "core/text.h"
#include "experiment/feature_map.h"
#include "report/data_report.h"
#include "report/explanation_figures.h"
#include "report/origin.h"
#include "report/profile_figures.h"
#include "report/svg.h"

namespace hrrp::report {
namespace {

constexpr std::pair<double, double> kShares{0, 1};

std::string answer_of(const Evaluation& evaluation) {
  const OpenSetMetrics& metrics = evaluation.metrics;
  const std::string on_unknown = fmt::format("rejects {} of unknown profiles", percent(metrics.unknown_rejected));
  const std::string on_known =
      fmt::format("names the right class for {} of known profiles", percent(metrics.closed_set_accuracy));
  if (std::isnan(metrics.known_rejected)) return fmt::format("The model {}; the test has no known class.", on_unknown);
  if (std::isnan(metrics.unknown_rejected)) {
    return fmt::format("The model {}, and rejects {} of them; the test has no unknown class.", on_known,
                       percent(metrics.known_rejected));
  }
  return fmt::format("The model {} and {} of known ones (AUROC {:.4f}), and {}.", on_unknown,
                     percent(metrics.known_rejected), metrics.auroc, on_known);
}

Table metrics_table(const Evaluation& evaluation) {
  const size_t known = evaluation.outcomes.known_count();
  Table table{"metrics",
              fmt::format("{} known and {} unknown profiles{}; intervals from resampling {}.", with_commas(known),
                          with_commas(evaluation.outcomes.all().size() - known),
                          evaluation.dwell > 1 ? fmt::format(", at a dwell of {}", evaluation.dwell) : "",
                          evaluation.recordings_inferred
                              ? counted(evaluation.recordings, "block of similar rows", "blocks of similar rows")
                              : counted(evaluation.recordings, "recording")),
              {"metric", "value", "95% interval"}};
  for (const MetricName& metric : kOpenSetMetrics) {
    const auto text = [&](const OpenSetMetrics& values) {
      return metric.is_percent ? percent(values.*metric.value) : fixed(values.*metric.value, 4);
    };
    if (std::isnan(evaluation.metrics.*metric.value)) continue;
    table.rows.push_back({std::string(metric.meaning), text(evaluation.metrics),
                          std::isnan(evaluation.lowest.*metric.value)
                              ? ""
                              : text(evaluation.lowest) + " to " + text(evaluation.highest)});
  }
  return table;
}

// The codes of the known classes in natural order, and then those of the unknown ones.
std::vector<size_t> class_order(const Outcomes& outcomes) {
  std::vector<size_t> codes = all_rows(outcomes.classes().size());
  const auto name_of_code = [&](size_t code) { return std::string_view(outcomes.classes()[code]); };
  std::ranges::sort(std::span(codes).first(outcomes.known_classes()), natural_less, name_of_code);
  std::ranges::sort(std::span(codes).subspan(outcomes.known_classes()), natural_less, name_of_code);
  return codes;
}

// The counts of each true class by the label given, both in that order. The last label is "unknown".
struct Confusion {
  explicit Confusion(const Outcomes& outcomes) {
    const std::vector<size_t> order = class_order(outcomes);
    std::vector<size_t> columns = order;
    columns.resize(outcomes.known_classes());
    labels = gather(outcomes.classes(), columns);
    labels.emplace_back(kUnknownLabel);
    columns.push_back(outcomes.known_classes());
    const std::vector<std::vector<size_t>> by_code = outcomes.confusion();
    for (const size_t code : order) {
      classes.push_back(outcomes.classes()[code] + (code < outcomes.known_classes() ? "" : " (unknown)"));
      counts.push_back(gather(by_code[code], columns));
    }
  }

  std::vector<std::string> classes;
  std::vector<std::string> labels;
  std::vector<std::vector<size_t>> counts;
};

// With many classes a column for each would not fit, so only the commonest mistake is named.
Table confusion_table(const Confusion& confusion) {
  const std::vector<std::string>& labels = confusion.labels;
  const bool is_wide = labels.size() > 13;
  Table table{"confusion-counts", "Profiles of each true class, by the label that they got.", {"true class"}};
  if (is_wide) table.header.insert(table.header.end(), {"own class", "unknown", "other class", "most often"});
  if (!is_wide) table.header.insert(table.header.end(), labels.begin(), labels.end());
  for (std::vector<size_t> counts : confusion.counts) {
    const size_t own = table.rows.size();
    std::vector<std::string>& row = table.rows.emplace_back(1, confusion.classes[own]);
    if (is_wide) {
      row.push_back(own + 1 < labels.size() ? std::to_string(std::exchange(counts[own], 0)) : "");
      row.push_back(std::to_string(std::exchange(counts.back(), 0)));
      row.push_back(std::to_string(std::reduce(counts.begin(), counts.end())));
      row.push_back(counts[argmax(counts)] > 0 ? labels[argmax(counts)] : "");
    } else {
      for (const size_t count : counts) row.push_back(std::to_string(count));
    }
  }
  return table;
}

Chart histogram(const Evaluation& evaluation) {
  constexpr size_t kBins = 60;
  const std::vector<Outcome>& all = evaluation.outcomes.all();
  const double low = std::min(all[all.size() / 500].score, evaluation.threshold);
  const double width =
      (std::max(all[all.size() - 1 - all.size() / 500].score, evaluation.threshold) - low + 1e-12) / kBins;
  Chart chart{"scores",
              "Scores of the test profiles. Those right of the threshold are rejected; the end bars hold the tails.",
              {"score (no unit; larger is more unknown)"},
              {"share of its kind", kNotNegative},
              {},
              {{"threshold", evaluation.threshold}}};
  for (const bool known : {true, false}) {
    const size_t count = known ? evaluation.outcomes.known_count() : all.size() - evaluation.outcomes.known_count();
    if (count == 0) continue;
    Series& bars = chart.series.emplace_back(
        Series{known ? "known" : "unknown", Mark::bars, known ? 0 : 1, {}, std::vector<double>(kBins)});
    for (size_t edge = 0; edge <= kBins; ++edge) bars.x.push_back(low + width * static_cast<double>(edge));
    for (const Outcome& outcome : all) {
      if (evaluation.outcomes.is_known(outcome) != known) continue;
      bars.y[static_cast<size_t>(std::clamp((outcome.score - low) / width, 0.0, kBins - 1.0))] += share(1, count);
    }
  }
  return chart;
}

HeatMap confusion_map(const Confusion& confusion) {
  HeatMap map{"confusion",
              "Percent of each true class's profiles, by the label that they got.",
              {.label = "label given", .categories = confusion.labels},
              {.label = "true class", .categories = confusion.classes}};
  for (const std::vector<size_t>& counts : confusion.counts) {
    std::vector<double>& row = map.shares.emplace_back();
    for (const size_t count : counts) row.push_back(share(count, std::reduce(counts.begin(), counts.end())));
  }
  return map;
}

// Among many classes a marker is slow to find in the legend, so each is named where it lies, if there is room.
void name_clusters(Chart& chart) {
  constexpr double kMapHeight = 350;  // Of a wide chart, at least, in the units of its text.
  constexpr double kMapWidth = 680;
  Series all;
  for (const Series& series : chart.series) {
    all.x.insert(all.x.end(), series.x.begin(), series.x.end());
    all.y.insert(all.y.end(), series.y.begin(), series.y.end());
  }
  const double unit_x = (std::ranges::max(all.x) - std::ranges::min(all.x)) / kMapWidth;
  const double unit_y = (std::ranges::max(all.y) - std::ranges::min(all.y)) / kMapHeight;
  for (const Series& series : chart.series) {
    const Note next{series.label, median(series.x), median(series.y) + Svg::kLine * unit_y};
    const auto touches = [&](const Note& note) {
      return std::abs(note.x - next.x) < (Svg::width_of(note.text) + Svg::width_of(next.text)) * unit_x &&
             std::abs(note.y.value_or(0) - next.y.value_or(0)) < Svg::kLine * unit_y;
    };
    if (series.style && std::ranges::none_of(chart.notes, touches)) chart.notes.push_back(next);
  }
}

Chart map_chart(const FeatureMap& map, const Outcomes& outcomes) {
  Chart chart{"feature-map",
              "A t-SNE map of a sample of the test features, and of the training features if the model keeps them. "
              "Distances between clusters mean little.",
              {.label = "t-SNE 1 (no unit)", .has_ticks = false},
              {.label = "t-SNE 2 (no unit)", .has_ticks = false}};
  // The unknown profiles are drawn first, so that they hide no class.
  chart.series.push_back({"unknown", Mark::points});
  std::vector<size_t> series_of(outcomes.classes().size());
  for (const size_t code : class_order(outcomes)) {
    if (code >= outcomes.known_classes()) break;
    series_of[code] = chart.series.size();
    chart.series.push_back({outcomes.classes()[code], Mark::points, series_of[code] - 1});
  }
  chart.series.push_back({"boundary point", Mark::rings});
  for (const FeatureMap::Point& point : map.points) {
    chart.series[series_of[point.truth]].add(point.x, point.y);
    if (point.on_boundary) chart.series.back().add(point.x, point.y);
  }
  std::erase_if(chart.series, [](const Series& series) { return series.x.empty(); });
  if (chart.is_wide()) name_clusters(chart);
  return chart;
}

Chart breakdown_chart(const Evaluation& evaluation, const Breakdown& breakdown, size_t number) {
  Chart chart{fmt::format("breakdown-{}-figure", number),
              fmt::format("Results by {}.", breakdown.name),
              axis_of(breakdown),
              {"share", kShares}};
  const Mark mark = breakdown.is_text ? Mark::points : Mark::line_and_points;
  chart.series = {{"right class", mark, 0}, {"unknown rejected", mark, 1}, {"known rejected", mark, 2}};
  const std::vector<OpenSetMetrics> results = evaluation.metrics_by(breakdown);
  for (size_t i = 0; i < results.size(); ++i) {
    chart.series[0].add(breakdown.bins[i].middle, results[i].closed_set_accuracy);
    chart.series[1].add(breakdown.bins[i].middle, results[i].unknown_rejected);
    chart.series[2].add(breakdown.bins[i].middle, results[i].known_rejected);
  }
  return chart;
}

}  // namespace

Document describe_evaluation(const Evaluation& evaluation, std::span<const Breakdown> breakdowns) {
  const std::vector<std::string> unknown = evaluation.outcomes.unknown_classes();
  Document document{"Open-set evaluation", answer_of(evaluation)};
  if (!unknown.empty())
    document.preface = fmt::format("Test classes treated as unknown: {}.", listed_in_order(unknown, 100));
  if (evaluation.invalid_rows + evaluation.unlabelled_rows > 0) {
    document.add(fmt::format("Left out: {} and {}.", counted(evaluation.invalid_rows, "invalid row"),
                             counted(evaluation.unlabelled_rows, "row with no label", "rows with no label")));
  }
  document.add(metrics_table(evaluation));
  document.add(confusion_table(Confusion(evaluation.outcomes)));
  for (size_t number = 1; const Breakdown& breakdown : breakdowns) {
    Table table{fmt::format("breakdown-{}", number++),
                fmt::format("Results by {}.", breakdown.name),
                {breakdown.name, "rows", "AUROC", "right class", "known rejected", "unknown rejected"}};
    for (const OpenSetMetrics& result : evaluation.metrics_by(breakdown)) {
      const Breakdown::Bin& bin = breakdown.bins[table.rows.size()];
      table.rows.push_back({bin.name, std::to_string(bin.rows.size()), fixed(result.auroc, 4),
                            percent(result.closed_set_accuracy), percent(result.known_rejected),
                            percent(result.unknown_rejected)});
    }
    document.add(std::move(table));
  }
  return document;
}

void add_curves(std::span<const NamedCurves> methods, Document& document) {
  const Axis accepted{"share of unknown profiles accepted", kShares};
  std::array charts{
      Chart{"roc",
            "ROC: known profiles accepted, against unknown ones accepted, as the threshold moves.",
            accepted,
            {"share of known profiles accepted", kShares}},
      Chart{"oscr",
            "OSCR: the same, counting only known profiles that got the right class.",
            accepted,
            {"share accepted with the right class", kShares}},
      Chart{"f1-openness",
            "Macro F1 at the model's own threshold, as the unknown classes are added one by one.",
            {"openness"},
            {"macro F1", kShares}},
      Chart{"f1-threshold",
            "Macro F1 as the threshold moves. It is placed on test rows here, so the peak is no fair result.",
            {"share of known test profiles under the threshold"},
            {"macro F1", kShares}}};
  for (const auto& [name, style, curves] : methods) {
    for (size_t i = 0; i < charts.size(); ++i) {
      if (curves[i].x.empty()) continue;
      charts[i].series.push_back({methods.size() > 1 ? name : "", i == 2 ? Mark::line_and_points : Mark::line, style,
                                  curves[i].x, curves[i].y});
    }
  }
  for (Chart& chart : charts) {
    if (!chart.series.empty()) document.add(std::move(chart));
  }
}

void add_evaluation_figures(const TrainedModel& model, const Dataset& data, const Evaluation& evaluation,
                            Document& document) {
  add_origin(model, data, document);
  document.add(Heading{"Known against unknown"});
  document.add(histogram(evaluation));
  add_curves(std::array{NamedCurves{model.options.recipe, 0, evaluation.outcomes.curves()}}, document);
  document.add(Heading{"Classes"});
  document.add(confusion_map(Confusion(evaluation.outcomes)));
  document.add(map_chart(FeatureMap(model, data, evaluation.outcomes), evaluation.outcomes));
  add_explanations(model, data, evaluation.outcomes, document);
  const std::vector<Breakdown> breakdowns = breakdowns_of(data, {});
  if (!breakdowns.empty()) document.add(Heading{"Conditions"});
  for (size_t i = 0; i < breakdowns.size(); ++i) document.add(breakdown_chart(evaluation, breakdowns[i], i + 1));
  document.add(Heading{"Profiles"});
  add_example_profiles(data, Preprocessor(data.format.geometry, model.recognizer().preprocessor().steps()), document);
}

}  // namespace hrrp::report
