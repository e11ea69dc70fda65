#include "experiment/comparison.h"

#include <utility>

#include "archive/byte_source.h"
#include "core/error.h"
#include "core/statistics.h"
#include "core/text.h"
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

}  // namespace

void ComparisonOptions::validate() const {
  require(seeds >= 1 && seeds <= 1000, "--seeds is 1 to 1,000");
  Options{.reject_rate = reject_rate, .epochs = epochs}.validate();
}

Comparison::Comparison(Dataset data, std::optional<Dataset> test, ComparisonOptions options, Path folder,
                       Monitor& monitor)
    : data_(std::move(data)),
      test_(std::move(test)),
      options_(std::move(options)),
      folder_(std::move(folder)),
      units_(units_for(options_.methods, is_of_scenes())),
      data_hash_(data_.hash()) {
  options_.validate();
  require(!is_of_scenes() || (test_ && test_->has_true_targets),
          "monopulse data is compared on scenes with true targets; give them with --test");
  if (is_of_scenes()) require_scene_geometry(data_);
  if (test_) {
    if (is_of_scenes()) require_scene_geometry(*test_);
    const std::array hashes{data_hash_, test_->hash()};
    data_hash_ = fingerprint(std::as_bytes(std::span(hashes)));
  }
  KeepsWarnings keeping(monitor, warnings_);
  const Trial first = trial(0, keeping);  // Gives its warnings once, and fails before any work.
  warn_of_copies(RowHashes::of(first.train).copies_in(first.test), first.test.rows(), keeping);
  for (size_t unit = 0; unit < units_.size(); ++unit) {
    if (is_of_scenes() || units_[unit].name == "auto" ||
        std::ranges::count(units_[unit].entries, "bdc", &Entry::score) > 0)
      shown_run_ = unit;
  }
}

Trial Comparison::trial(size_t seed_number, Monitor& monitor) const {
  return {data_, test_, options_.classes, options_.seed + seed_number, monitor};
}

Options Comparison::options_of(size_t run) const {
  return {.reject_rate = options_.reject_rate, .epochs = options_.epochs, .seed = options_.seed + run / units_.size()};
}

Path Comparison::path_of(size_t run) const {
  Options options = options_of(run);
  options.known = options_.classes.known;
  options.unknown = options_.classes.unknown;
  std::string key = fmt::format("{} {} {}", HRRP_VERSION, command_line_of(options), run == shown_run_);
  for (const Entry& entry : unit_of(run).entries) key += '\n' + entry.title();
  return folder_ / fmt::format("{}-seed{}-{:016x}.zip", unit_of(run).name, options.seed,
                               fingerprint(std::as_bytes(std::span(key)), data_hash_));
}

Run Comparison::load(size_t run) const {
  return within(path_of(run).string(), [&] { return Run::from_bytes(open_bytes(path_of(run))->read_all()); });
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

std::string Comparison::perform(size_t run, Monitor& monitor) const {
  require(run < run_count(), "there are {} runs, and no run {}", run_count(), run);
  return Run::perform(unit_of(run), trial(run / units_.size()), options_of(run), run == shown_run_, monitor).to_bytes();
}

void Comparison::keep(size_t run, std::string_view bytes) const {
  make_folder(folder_);
  write_file(path_of(run), bytes);
}

void Comparison::run_pending(Monitor& monitor) const {
  const std::vector<size_t> runs = pending();
  if (runs.size() < run_count())
    monitor.note(fmt::format("{} of {} are already finished", counted(run_count() - runs.size(), "run"), run_count()));
  double total = 0;
  for (const size_t run : runs) total += unit_of(run).cost;
  Overall overall(monitor, total);
  for (const size_t run : runs) {
    overall.start(unit_of(run).cost);
    keep(run, perform(run, overall));
  }
  overall.finish();
}

Run Comparison::gathered() const {
  Run all;
  for (size_t run = 0; run < run_count(); ++run) {
    Run one = load(run);
    std::ranges::move(one.results, std::back_inserter(all.results));
    for (const std::string& warning : one.warnings) {
      if (std::ranges::count(all.warnings, warning) == 0) all.warnings.push_back(warning);
    }
    if (one.model) all.model = std::move(one.model);
  }
  const std::vector<std::string> order = is_of_scenes() ? scene_methods() : open_set_methods();
  std::ranges::stable_sort(all.results, {}, [&](const Result& result) {
    return std::ranges::find(order, result.entry.method) - order.begin();
  });
  return all;
}

}  // namespace hrrp
