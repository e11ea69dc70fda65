#pragma once

#include "experiment/run.h"

namespace hrrp {

struct ComparisonOptions {
  std::vector<std::string> methods;  ///< All, if empty.
  size_t seeds = 3;
  std::uint64_t seed = 0;  ///< The first.
  std::optional<size_t> epochs;
  std::optional<double> reject_rate;
  ClassChoice classes;

  void validate() const;
};

/// Methods by seeds, as runs that can be run in any order and in any process.
class Comparison {
 public:
  /// Monopulse data is compared on the test's true targets. Finished runs are kept in `folder`.
  Comparison(Dataset data, std::optional<Dataset> test, ComparisonOptions options, Path folder, Monitor& monitor);

  size_t run_count() const { return options_.seeds * units_.size(); }
  /// The runs that the folder does not hold for this data and these options.
  std::vector<size_t> pending() const;
  /// Touches no file.
  std::string perform(size_t run, Monitor& monitor) const;
  void keep(size_t run, std::string_view bytes) const;
  /// Runs and keeps each pending run, reporting the progress of all as one task.
  void run_pending(Monitor& monitor) const;

  /// Of all runs, which must be finished, in the methods' order. The model is the default's, or else the last one
  /// with a boundary score, for the first seed.
  Run gathered() const;
  Trial trial(size_t seed_number, Monitor& monitor = silent_monitor()) const;
  /// About the data.
  const std::vector<std::string>& warnings() const { return warnings_; }
  const ComparisonOptions& options() const { return options_; }
  bool is_of_scenes() const { return data_.is_monopulse(); }
  bool has_given_test() const { return test_.has_value(); }

 private:
  const Unit& unit_of(size_t run) const { return units_[run % units_.size()]; }
  Options options_of(size_t run) const;
  Path path_of(size_t run) const;
  Run load(size_t run) const;

  Dataset data_;
  std::optional<Dataset> test_;
  ComparisonOptions options_;
  Path folder_;
  std::vector<Unit> units_;
  size_t shown_run_ = 0;
  std::uint64_t data_hash_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace hrrp
