#include "report/results_table.h"

#include <fmt/ranges.h>

namespace hrrp::report {
namespace {

std::string exact(double value) { return std::isnan(value) ? "" : fmt::format("{}", value); }

}  // namespace

Table results_table(const Comparison& comparison, std::span<const Result> results) {
  if (comparison.task() == Task::scenes) {
    Table table{.header = {"method", "seed", "test", "setting", "rate", "closed_rate", "count", "error"}};
    for (const Result& result : results) {
      table.rows.push_back({result.entry.method, std::to_string(result.seed), result.test_file, result.setting,
                            exact(result.rate), exact(result.closed_rate), exact(result.count), result.error});
    }
    return table;
  }
  Table table{.header = {"method", "score", "k", "seed"}};
  for (const MetricName& metric : kOpenSetMetrics) table.header.emplace_back(metric.key);
  table.header.insert(table.header.end(), {"unknown_classes", "error", "fold", "sweep"});
  const std::vector<Split>& splits = comparison.splitter().splits();
  for (const Result& result : results) {
    const Entry& entry = result.entry;
    const Split& split = splits[std::min(result.split, splits.size() - 1)];  // Files of scores may have more seeds.
    table.rows.push_back(
        {entry.method, entry.score, entry.k > 0 ? std::to_string(entry.k) : "", std::to_string(result.seed)});
    std::vector<std::string>& row = table.rows.back();
    for (const MetricName& metric : kOpenSetMetrics) row.push_back(exact(result.metrics.*metric.value));
    row.insert(row.end(), {fmt::format("{}", fmt::join(split.unknown_classes, "|")), result.error, split.fold_name,
                           result.quantity.empty() ? "" : result.quantity + '=' + result.setting});
  }
  return table;
}

}  // namespace hrrp::report
