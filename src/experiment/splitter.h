#pragma once

#include <optional>

#include "core/monitor.h"
#include "core/random.h"
#include "data/dataset.h"
#include "data/selection.h"

namespace hrrp {

struct SplitOptions {
  size_t seeds = 3;
  std::uint64_t seed = 0;  ///< The first.
  std::string folds;       ///< "group", a number, or empty for one test of three tenths of the recordings.
  bool closed_set = false;
  ClassChoice classes;

  void validate() const;
};

/// One seed and fold.
struct Split {
  std::uint64_t seed = 0;
  size_t fold = 0;
  std::string fold_name;  ///< Its recording, or its number from 1. Empty without folds.
  size_t train_rows = 0;
  size_t test_rows = 0;
  std::vector<std::string> unknown_classes;  ///< Those in its test.
};

/// The rows of a split.
struct Trial {
  Dataset train;
  Dataset test;
};

/// Chooses the unknown classes of each seed, and the test rows of each of its folds.
///
/// Where no class is named and the test has no new one, a third of the classes are drawn as the unknowns. Recordings
/// stay whole. A class of one recording is split by blocks of similar rows, for want of anything better.
class Splitter {
 public:
  Splitter(Dataset data, std::optional<Dataset> test, SplitOptions options, Monitor& monitor);

  /// Seed by seed. A fold with no known class to test is left out.
  const std::vector<Split>& splits() const { return splits_; }
  Trial trial(const Split& split, Monitor& monitor = silent_monitor()) const;

  const Dataset& data() const { return data_; }
  const std::optional<Dataset>& given_test() const { return test_; }
  const SplitOptions& options() const { return options_; }
  bool draws_classes() const { return draws_classes_; }
  /// Whether no test has an unknown class.
  bool is_closed() const;
  /// Whether each fold is one recording, and so the same for every seed.
  bool leaves_one_out() const;
  /// 0 without folds.
  size_t fold_count() const { return fold_names_.size(); }
  /// Of all that the splits' rows depend on.
  std::uint64_t hash() const;

 private:
  struct Rows {
    std::vector<size_t> train;
    std::vector<size_t> test;            // Of the given test, if there is one.
    std::vector<std::string> untrained;  // Known classes whose rows are all in this fold.
  };

  const Dataset& test_source() const { return test_ ? *test_ : data_; }
  void choose_classes(Monitor& monitor);
  void find_recordings(Monitor& monitor);
  void list_splits(Monitor& monitor);

  /// For each class.
  std::vector<bool> known_classes(std::uint64_t seed) const;
  /// For each row: the fold that tests it, if any.
  std::vector<size_t> folds_of_rows(std::uint64_t seed) const;
  Rows rows_of(size_t fold, std::span<const size_t> fold_of, const std::vector<bool>& is_known) const;
  void borrow_unknown_rows(const std::vector<bool>& is_known, Rows& rows) const;

  Dataset data_;
  std::optional<Dataset> test_;
  SplitOptions options_;
  bool draws_classes_ = false;
  std::vector<size_t> recordings_;  // For each row. With `leaves_one_out`, that is its fold.
  std::vector<std::string> fold_names_;
  std::vector<Split> splits_;
};

}  // namespace hrrp
