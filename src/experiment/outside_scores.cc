#include "experiment/outside_scores.h"

#include "core/error.h"
#include "core/text.h"
#include "formats/csv.h"
#include "formats/registry.h"

namespace hrrp {
namespace {

std::map<std::string, Column> columns_of(const Path& path) {
  const std::unique_ptr<Archive> archive =
      is_array_path(path) ? open_archive(path) : open_csv_as_columns(open_bytes(path));
  std::map<std::string, Column> columns;
  for (const Variable& variable : archive->variables()) {
    const std::string name = archive->variables().size() == 1 ? "score" : lower_case(variable.name);
    if (name == "score" || name == "nearest" || name == "label") columns[name] = Column(archive->read(variable));
  }
  return columns;
}

}  // namespace

Result result_of_scores(const Path& path, const Trial& trial) {
  return within(path.string(), [&] {
    const std::map<std::string, Column> columns = columns_of(path);
    require(columns.contains("score") && !columns.at("score").is_text(), "it has no column of numbers named score");
    for (const auto& [name, column] : columns) {
      require(column.size() == trial.test.rows(), "it has {} values of {}, and the test has {} rows", column.size(),
              name, trial.test.rows());
    }
    const bool has_classes = columns.contains("nearest");
    const bool has_decisions = columns.contains("label");
    std::vector<Finding> findings(trial.test.rows());
    for (size_t row = 0; row < findings.size(); ++row) {
      if (!is_valid_profile(trial.test.amplitudes[row])) continue;
      const bool rejected = has_decisions && columns.at("label").text(row) == kUnknownLabel;
      findings[row] = {.verdict = rejected ? Verdict::unknown : Verdict::known,
                       .nearest = has_classes ? trial.train.labels.code_of(columns.at("nearest").text(row)) : 0,
                       .score = columns.at("score").number(row)};
      require(!std::isnan(findings[row].score), "row {} has no score", row);
      require(findings[row].nearest != Labels::kMissing, "row {} has a nearest class that is none of {}", row,
              listed(trial.train.labels.names()));
    }
    Result result =
        Result::of({path.stem().string()}, Outcomes(trial.train.labels.names(), trial.test.labels, findings));
    OpenSetMetrics& metrics = result.metrics;
    if (!has_decisions) metrics.known_rejected = metrics.unknown_rejected = NAN;
    if (!has_classes) metrics.oscr = metrics.closed_set_accuracy = NAN;
    if (!has_classes) result.curves = {result.curves[0]};
    if (!has_classes || !has_decisions) std::tie(metrics.macro_f1, result.curves[2]) = std::pair(NAN, Curve());
    return result;
  });
}

}  // namespace hrrp
