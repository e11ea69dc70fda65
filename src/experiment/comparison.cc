#include "experiment/comparison.h"

#include <utility>

#include "archive/byte_source.h"
#include "core/error.h"
#include "core/statistics.h"
#include "core/text.h"
#include "experiment/build_id.h"
#include "experiment/option_list.h"
#include "recipes/options.h"

namespace hrrp {
namespace {

// Turns the progress of one run's many tasks into that of the whole comparison.
class Overall final : public Monitor {
 public:
  Overall(Monitor& outer, double total_cost) : outer_(outer), total_(total_cost) {}

  void start(double cost) {
    before_ += std::exchange(cost_, cost);
    finished_tasks_ = 0;
    part_ = 0;
  }

  // Each task is taken to be three fifths of what is left of its run.
  void progress(std::string_view /*task*/, size_t done, size_t total) override {
    part_ = std::max(part_, 1 - std::pow(0.4, finished_tasks_) * (1 - 0.6 * share(done, std::max<size_t>(total, 1))));
    finished_tasks_ += done == total ? 1 : 0;
    outer_.progress("comparing", round_to_size((kSteps - 1) * (before_ + cost_ * part_) / total_), kSteps);
  }

  void finish() { outer_.progress("comparing", kSteps, kSteps); }

 private:
  static constexpr size_t kSteps = 100'000;

  Monitor& outer_;
  double total_;
  double before_ = 0;
  double cost_ = 0;
  double part_ = 0;
  int finished_tasks_ = 0;
};

Splitter checked_splitter(Dataset data, std::optional<Dataset> test, const ComparisonOptions& options, Monitor& outer,
                          std::vector<std::string>& warnings) {
  options.validate();
  if (data.is_monopulse()) {
    require(options.splits.folds.empty() && options.sweeps.empty() && !options.splits.closed_set,
            "--folds, --sweep and --closed-set are for profiles; monopulse scenes take their settings from the --test "
            "files");
    if (!test || !test->has_true_targets)
      fail("monopulse data is compared on scenes with true targets; give them with --test");
    require_scene_geometry(data);
    require_scene_geometry(*test);
  }
  KeepsWarnings monitor(outer, warnings);
  Splitter splitter(std::move(data), std::move(test), options.splits, monitor);
  const Trial first =
      splitter.trial(splitter.splits()[0], monitor);  // Gives its warnings once, and fails before any work.
  warn_of_copies(RowHashes::of(first.train).copies_in(first.test), first.test.rows(), monitor);
  return splitter;
}

}  // namespace

void ComparisonOptions::validate() const {
  ComparisonOptions copy = *this;
  validate_all(options_of(copy));
  splits.validate();
  Sweeps::parse(sweeps);
  Options{.reject_rate = reject_rate, .epochs = epochs}.validate();
}

Comparison::Comparison(Dataset data, std::optional<Dataset> test, ComparisonOptions options, Path folder,
                       Monitor& monitor)
    : options_(std::move(options)),
      sweeps_(Sweeps::parse(options_.sweeps)),
      splitter_(checked_splitter(std::move(data), std::move(test), options_, monitor, warnings_)),
      data_hash_(splitter_.hash()),
      folder_(std::move(folder)),
      units_(units_for(options_.methods, options_.own_methods, task())) {
  for (size_t unit = 0; unit < units_.size(); ++unit) {
    for (size_t entry = 0; entry < units_[unit].entries.size(); ++entry) {
      if (units_[unit].entries[entry].interest > shown_entry().interest)
        std::tie(shown_unit_, shown_entry_) = std::pair(unit, entry);
    }
  }
}

Task Comparison::task() const {
  return splitter_.data().is_monopulse() ? Task::scenes : splitter_.is_closed() ? Task::closed_set : Task::open_set;
}

RunPlan Comparison::plan_of(size_t run) const {
  require(run < run_count(), "there are {} runs, and no run {}", run_count(), run);
  RunPlan plan{unit_of(run),
               {.reject_rate = options_.reject_rate, .epochs = options_.epochs, .seed = split_of(run).seed}};
  if (const size_t setting = run % runs_a_split() / units_.size(); setting > 0) {
    plan.rows_a_class = sweeps_.rows[setting - 1];
  } else {
    plan.snr_db = sweeps_.snr_db;
  }
  if (run == shown_unit_) plan.shown = shown_entry_;
  return plan;
}

Path Comparison::path_of(size_t run) const {
  const RunPlan plan = plan_of(run);
  const Split& split = split_of(run);
  std::string key =
      fmt::format("{} {} | {} {} | {} | {} | {}", build_id(), command_line_of(plan.shared), split.fold, split.fold_name,
                  plan.rows_a_class, fmt::join(plan.snr_db, " "), plan.shown ? *plan.shown + 1 : 0);
  for (const Entry& entry : plan.unit.entries) key += '\n' + entry.title();
  return folder_ / fmt::format("{}-seed{}-{:016x}.zip", plan.unit.is_own ? "own" : plan.unit.name, split.seed,
                               fingerprint(std::as_bytes(std::span(key)), data_hash_));
}

Run Comparison::load(size_t run) const {
  if (const auto found = unsaved_.find(run); found != unsaved_.end()) return found->second;
  return within(path_of(run).string(),
                [&] { return Run::from_bytes(open_bytes(path_of(run))->read_all(), unit_of(run)); });
}

std::vector<size_t> Comparison::pending() const {
  std::vector<size_t> runs;
  for (size_t run = 0; run < run_count(); ++run) try {
      load(run);
    } catch (const Error&) {
      runs.push_back(run);
    }
  return runs;
}

std::string Comparison::perform(size_t run, Monitor& monitor, const OwnMethod& own) const {
  const RunPlan plan = plan_of(run);
  Trial trial;
  try {
    trial = splitter_.trial(split_of(run));
  } catch (const Error& error) {
    Run failed;
    for (const Entry& entry : plan.unit.entries) failed.results.push_back({.entry = entry, .error = error.what()});
    return failed.to_bytes();
  }
  return Run::perform(plan, std::move(trial), monitor, own).to_bytes();
}

void Comparison::keep(size_t run, std::string_view bytes) {
  const RunPlan plan = plan_of(run);
  if (Run done = Run::from_bytes(bytes, plan.unit); done.has_failure() || plan.unit.is_own) {
    unsaved_[run] = std::move(done);
    return;
  }
  make_folder(folder_);
  write_file(path_of(run), bytes);
}

void Comparison::run_pending(Monitor& monitor) {
  const std::vector<size_t> runs = pending();
  if (runs.size() < run_count())
    monitor.note(fmt::format("{} of {} are already finished", counted(run_count() - runs.size(), "run"), run_count()));
  const auto cost_of = [&](size_t run) {
    const size_t thinned = plan_of(run).rows_a_class * splitter_.data().labels.names().size();
    return unit_of(run).cost * (thinned > 0 ? std::min(share(thinned, split_of(run).train_rows), 1.0) : 1);
  };
  double total = 0;
  for (const size_t run : runs) total += cost_of(run);
  Overall overall(monitor, total);
  for (const size_t run : runs) {
    overall.start(cost_of(run));
    keep(run, perform(run, overall));
  }
  overall.finish();
}

Run Comparison::gathered() const {
  Run all;
  std::map<std::string, std::vector<std::string>> warners;
  for (size_t run = 0; run < run_count(); ++run) {
    Run one = load(run);
    for (Result& result : one.results) {
      std::tie(result.split, result.seed) = std::pair(run / runs_a_split(), split_of(run).seed);
      if (result.split > 0) result.curves = {};  // Only the first are drawn.
      all.results.push_back(std::move(result));
    }
    for (const std::string& warning : one.warnings) {
      const bool is_told =
          std::ranges::count(warnings_, warning) + std::ranges::count(warners[warning], unit_of(run).name) > 0;
      if (!is_told) warners[warning].push_back(unit_of(run).name);
    }
    if (one.model) all.model = std::move(one.model);
  }
  for (const auto& [warning, names] : warners) {
    if (!names.empty()) all.warnings.push_back(fmt::format("{}: {}", listed(names), warning));
  }
  std::ranges::stable_sort(all.results, {}, [](const Result& result) { return result.entry.place; });
  return all;
}

}  // namespace hrrp
