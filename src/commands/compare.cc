#include "commands/compare.h"

#include "core/error.h"
#include "experiment/outside_scores.h"
#include "report/comparison_report.h"
#include "report/results_table.h"

namespace hrrp::commands {
namespace {

// They follow the lines of the comparison's own methods.
std::vector<Result> results_in_files(const std::vector<Path>& scores, const Comparison& comparison) {
  std::vector<Result> results = results_of_scores(scores, comparison.splitter());
  for (const Unit& unit : comparison.units()) {
    for (const Entry& entry : unit.entries) {
      require(std::ranges::none_of(results, [&](const Result& result) { return result.entry.method == entry.method; }),
              "a file of --scores has the name of the method {}; rename it", entry.method);
    }
  }
  return results;
}

}  // namespace

Comparison Compare::plan(Monitor& monitor) const {
  ComparisonOptions chosen = options;
  chosen.splits.classes = data.classes;
  const std::vector<std::string> for_scenes = scene_methods();
  DataFiles files = data;
  files.options.wants_angles =
      chosen.own_methods.empty() && std::ranges::all_of(chosen.methods, [&](const std::string& name) {
        return std::ranges::count(for_scenes, name) > 0;
      });
  Dataset rows = files.read_labelled(monitor);
  std::optional<Dataset> test_rows;
  if (!test.paths.empty() || !test.in_memory.empty()) {
    files.paths = test.paths;
    files.in_memory = test.in_memory;
    files.options.model = rows.format;
    files.options.keeps_phase = true;
    files.options.wants_angles = rows.is_monopulse();
    test_rows = files.read_labelled(monitor);
  }
  Comparison comparison(std::move(rows), std::move(test_rows), chosen, folder / "runs", monitor);
  results_in_files(scores, comparison);  // A fault in them should show before the long work.
  return comparison;
}

void Compare::prepare_folder() const {
  make_folder(folder);
  DataFiles inputs = data;
  inputs.paths.insert(inputs.paths.end(), test.paths.begin(), test.paths.end());
  for (const char* name : {"results.csv", "report.html"}) inputs.require_apart(folder / name, scores);
}

report::Table Compare::finish(const Comparison& comparison, const Console& console) const {
  Run all = comparison.gathered();
  for (const std::string& warning : all.warnings) console.monitor.warn(warning);
  std::ranges::move(results_in_files(scores, comparison), std::back_inserter(all.results));
  report::Table results = report::results_table(comparison, all.results);
  write_file(folder / "results.csv", results.csv());
  report::Document document = report::describe_comparison(comparison, all);
  document.command = console.command;
  document.write(folder / "report.html");
  console.print(fmt::format("{}\nWrote {} and {}.\n", document.text(), (folder / "results.csv").string(),
                            (folder / "report.html").string()));
  require(std::ranges::any_of(all.results, [](const Result& result) { return result.error.empty(); }),
          "every method failed: {}", all.results[0].error);
  return results;
}

void Compare::run(const Console& console) const {
  Comparison comparison = plan(console.monitor);
  prepare_folder();
  comparison.run_pending(console.monitor);
  finish(comparison, console);
}

}  // namespace hrrp::commands
