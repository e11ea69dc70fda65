#include "commands/compare.h"

#include "core/error.h"
#include "experiment/outside_scores.h"
#include "report/comparison_report.h"

namespace hrrp::commands {

Comparison Compare::plan(Monitor& monitor) const {
  ComparisonOptions chosen = options;
  chosen.classes = data.classes;
  const std::vector<std::string> for_scenes = scene_methods();
  DataFiles files = data;
  files.options.wants_angles = std::ranges::all_of(
      chosen.methods, [&](const std::string& name) { return std::ranges::count(for_scenes, name) > 0; });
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
  own_results(comparison);  // A fault in them should show before the long work.
  return comparison;
}

std::vector<Result> Compare::own_results(const Comparison& comparison) const {
  std::vector<Result> results;
  for (const Path& path : scores) {
    const Trial trial = comparison.trial(0);
    require(comparison.has_given_test() && !trial.classes_were_drawn && !comparison.is_of_scenes(),
            "--scores needs the profiles that they are for as --test, and unknown classes that are not drawn anew");
    results.emplace_back(result_of_scores(path, trial)).seed = options.seed;
    require(std::ranges::count(open_set_methods(), results.back().entry.method) == 0,
            "{} has the name of one of our methods; rename it", path.string());
  }
  return results;
}

report::Table Compare::finish(const Comparison& comparison, const Console& console) const {
  Run all = comparison.gathered();
  for (const std::string& warning : all.warnings) console.monitor.warn(warning);
  for (Result& result : own_results(comparison)) all.results.push_back(std::move(result));
  std::vector<std::vector<std::string>> unknown_classes;
  for (size_t seed = 0; seed < options.seeds; ++seed)
    unknown_classes.push_back(comparison.trial(seed).unknown_classes());
  report::Table results = report::results_table(comparison, all.results, unknown_classes);
  write_file(folder / "results.csv", results.csv());
  const report::Document document = report::describe_comparison(comparison, all, unknown_classes);
  document.write(folder / "report.html");
  console.print(fmt::format("{}\nWrote {} and {}.\n", document.text(), (folder / "results.csv").string(),
                            (folder / "report.html").string()));
  require(std::ranges::any_of(all.results, [](const Result& result) { return result.error.empty(); }),
          "every method failed: {}", all.results[0].error);
  return results;
}

void Compare::run(const Console& console) const {
  const Comparison comparison = plan(console.monitor);
  make_folder(folder);
  data.require_apart(folder / "results.csv", scores);
  comparison.run_pending(console.monitor);
  finish(comparison, console);
}

}  // namespace hrrp::commands
