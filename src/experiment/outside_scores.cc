#include "experiment/outside_scores.h"

#include "core/error.h"
#include "core/text.h"
#include "formats/csv.h"
#include "formats/registry.h"

namespace hrrp {
namespace {

void order_by_row(std::map<std::string, Column>& columns) {
  const auto found = columns.find("row");
  if (found == columns.end()) return;
  std::vector<size_t> order = all_rows(found->second.size());
  std::vector<bool> is_listed(order.size());
  for (size_t line = 0; line < order.size(); ++line) {
    const double row = found->second.number(line);
    require(row >= 0 && row < static_cast<double>(order.size()) && !is_listed[static_cast<size_t>(row)],
            "its column row has {}, and must list each test row once, counting from 0", found->second.text(line));
    order[static_cast<size_t>(row)] = line;
    is_listed[static_cast<size_t>(row)] = true;
  }
  for (auto& [name, column] : columns) column = column.select(order);
}

std::map<std::string, Column> columns_of(const Path& path) {
  const std::unique_ptr<Archive> archive =
      is_array_path(path) ? open_archive(path) : open_csv_as_columns(open_bytes(path));
  std::map<std::string, Column> columns;
  for (const Variable& variable : archive->variables()) {
    const std::string name = archive->variables().size() == 1 ? "score" : lower_case(variable.name);
    if (name == "score" || name == "nearest" || name == "label" || name == "row")
      columns[name] = Column(archive->read(variable));
  }
  return columns;
}

}  // namespace

Result result_of_scores(const Path& path, const Trial& trial) {
  return within(path.string(), [&] {
    std::map<std::string, Column> columns = columns_of(path);
    require(columns.contains("score") && !columns.at("score").is_text(), "it has no column of numbers named score");
    for (const auto& [name, column] : columns) {
      require(column.size() == trial.test.rows(), "it has {} values of {}, and the test has {} rows", column.size(),
              name, trial.test.rows());
    }
    order_by_row(columns);
    const bool has_classes = columns.contains("nearest");
    const bool has_decisions = columns.contains("label");
    std::vector<RowPrediction> predictions(trial.test.rows());
    for (size_t row = 0; row < predictions.size(); ++row) {
      if (!is_valid_profile(trial.test.amplitudes[row])) continue;
      const bool rejected = has_decisions && columns.at("label").text(row) == kUnknownLabel;
      predictions[row] = {.verdict = rejected ? Verdict::unknown : Verdict::known,
                          .nearest = has_classes ? trial.train.labels.code_of(columns.at("nearest").text(row)) : 0,
                          .score = columns.at("score").number(row)};
      require(!std::isnan(predictions[row].score), "row {} has no score", row);
      require(predictions[row].nearest != Labels::kMissing, "row {} has a nearest class that is none of {}", row,
              listed(trial.train.labels.names()));
    }
    Result result =
        Result::of({path.stem().string()}, Outcomes(trial.train.labels.names(), trial.test.labels, predictions));
    OpenSetMetrics& metrics = result.metrics;
    if (!has_decisions) metrics.known_rejected = metrics.unknown_rejected = NAN;
    if (!has_classes) metrics.oscr = metrics.closed_set_accuracy = NAN;
    if (!has_classes) result.curves = {result.curves[0]};
    if (!has_classes || !has_decisions) std::tie(metrics.macro_f1, result.curves[2]) = std::pair(NAN, Curve());
    return result;
  });
}

}  // namespace hrrp
