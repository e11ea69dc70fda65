#pragma once

#include <map>

#include "core/output_file.h"
#include "experiment/run.h"
#include "experiment/sweeps.h"

namespace hrrp {

struct ComparisonOptions {
  std::vector<std::string> methods;      ///< All, if this and the next are empty.
  std::vector<std::string> own_methods;  ///< The names of those that the caller gives to `perform`.
  SplitOptions splits;
  std::vector<std::string> sweeps;
  std::optional<size_t> epochs;
  std::optional<double> reject_rate;

  void validate() const;
};

/// Methods by seeds, folds and numbers of training rows, as runs that can be performed in any order and in any process.
class Comparison {
 public:
  /// Monopulse data is compared on the test's true targets. Finished runs are kept in `folder`.
  Comparison(Dataset data, std::optional<Dataset> test, ComparisonOptions options, Path folder, Monitor& monitor);

  size_t run_count() const { return splitter_.splits().size() * runs_a_split(); }
  const Unit& unit_of(size_t run) const { return units_[run % units_.size()]; }
  /// Where the run is kept. The name has a hash of the data, the options and the build of this library.
  Path path_of(size_t run) const;
  /// The runs that the folder does not hold.
  std::vector<size_t> pending() const;
  /// Touches no file.
  std::string perform(size_t run, Monitor& monitor, const OwnMethod& own = {}) const;
  /// A failure may not happen again, and the user's own code may change, so such runs are kept only in memory.
  void keep(size_t run, std::string_view bytes);
  /// Performs and keeps each pending run, reporting the progress of all as one task.
  void run_pending(Monitor& monitor);

  /// Of all runs, which must be finished, in the methods' order. The model is of `shown_entry`, on the first split.
  Run gathered() const;
  const Entry& shown_entry() const { return units_[shown_unit_].entries[shown_entry_]; }

  Task task() const;
  const std::vector<Unit>& units() const { return units_; }
  const Splitter& splitter() const { return splitter_; }
  const ComparisonOptions& options() const { return options_; }
  /// About the data.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  size_t runs_a_split() const { return (1 + sweeps_.rows.size()) * units_.size(); }
  const Split& split_of(size_t run) const { return splitter_.splits()[run / runs_a_split()]; }
  RunPlan plan_of(size_t run) const;
  Run load(size_t run) const;

  ComparisonOptions options_;
  Sweeps sweeps_;
  std::vector<std::string> warnings_;
  Splitter splitter_;
  std::uint64_t data_hash_;
  Path folder_;
  std::vector<Unit> units_;
  size_t shown_unit_ = 0;
  size_t shown_entry_ = 0;
  std::map<size_t, Run> unsaved_;
};

}  // namespace hrrp
