#include "experiment/splitter.h"

#include <charconv>
#include <set>

#include "calibration/blocks.h"
#include "core/error.h"
#include "core/text.h"
#include "data/diagnosis.h"
#include "experiment/evaluation.h"
#include "experiment/folds.h"

namespace hrrp {
namespace {

constexpr std::string_view kByGroup = "group";
constexpr size_t kMostFolds = 1000;
constexpr size_t kFewestToDrawFrom = 3;  // Two must stay known.

// 0 for a text that is no whole number.
size_t number_of_folds(std::string_view text) {
  size_t count = 0;
  return std::from_chars(text.data(), text.data() + text.size(), count).ptr == text.data() + text.size() ? count : 0;
}

std::uint64_t hash_of_all(const Dataset& data, std::uint64_t seed) {
  const std::array<std::uint64_t, 3> facts{data.hash(), data.format.geometry.cells, seed};
  return fingerprint(
      std::as_bytes(std::span(data.files.codes())),
      fingerprint(std::as_bytes(data.complex_cells.values()), fingerprint(std::as_bytes(std::span(facts)))));
}

}  // namespace

void SplitOptions::validate() const {
  require(folds.empty() || folds == kByGroup || (number_of_folds(folds) >= 2 && number_of_folds(folds) <= kMostFolds),
          R"(--folds is "group" or a number from 2 to {}, and not "{}")", kMostFolds, folds);
}

Splitter::Splitter(Dataset data, std::optional<Dataset> test, SplitOptions options, Monitor& monitor)
    : data_(std::move(data)), test_(std::move(test)), options_(std::move(options)) {
  options_.validate();
  require(!test_ || options_.folds.empty(), "--folds takes its tests from the data, so give it or --test, not both");
  choose_classes(monitor);
  if (!test_) find_recordings(monitor);
  list_splits(monitor);
}

bool Splitter::leaves_one_out() const { return options_.folds == kByGroup; }

bool Splitter::is_closed() const {
  return std::ranges::all_of(splits_, [](const Split& split) { return split.unknown_classes.empty(); });
}

std::uint64_t Splitter::hash() const {
  const std::string choices =
      fmt::format("{} {} {} | {}", options_.folds, options_.closed_set, fmt::join(options_.classes.known, "\n"),
                  fmt::join(options_.classes.unknown, "\n"));
  return fingerprint(std::as_bytes(std::span(choices)), hash_of_all(data_, test_ ? hash_of_all(*test_, 0) : 0));
}

void Splitter::choose_classes(Monitor& monitor) {
  ClassChoice& classes = options_.classes;
  // A class named "unknown" is never trained on.
  if (data_.labels.code_of(kUnknownLabel) != Labels::kMissing && classes.known.empty())
    classes.unknown.emplace_back(kUnknownLabel);
  const bool has_new_class = std::ranges::any_of(test_source().labels.names(), [&](const std::string& name) {
    return data_.labels.code_of(name) == Labels::kMissing;
  });
  if (options_.closed_set || !classes.known.empty() || !classes.unknown.empty() || has_new_class ||
      test_source().has_true_targets)
    return;
  draws_classes_ = data_.labels.names().size() >= kFewestToDrawFrom;
  if (!draws_classes_) monitor.note("there are too few classes to leave one out, so this is a closed-set comparison");
}

void Splitter::find_recordings(Monitor& monitor) {
  if (leaves_one_out()) {
    fold_names_ = data_.groups.names();
    require(fold_names_.size() >= 2 && fold_names_.size() <= kMostFolds,
            "--folds group leaves out one of 2 to {} recordings at a time, and there are {}; name them with --groups, "
            "or give a number of folds",
            kMostFolds, fold_names_.size());
    std::ranges::sort(fold_names_, natural_less);
    const Labels ordered(fold_names_);
    for (size_t row = 0; row < data_.rows(); ++row) recordings_.push_back(ordered.code_of(data_.groups.name_at(row)));
    fold_names_ = without_shared_folder(fold_names_);
    return;
  }
  recordings_ = data_.groups.any() ? renumbered(data_.groups.codes()) : recordings_or_blocks(data_);
  std::vector<std::string> single;
  for (const std::vector<size_t>& rows : data_.labels.rows_by_code()) {
    const std::vector<size_t> own = gather(recordings_, rows);
    if (!data_.groups.any() || std::ranges::min(own) != std::ranges::max(own)) continue;
    Dataset alone = data_.select(rows);
    alone.groups = Labels(std::vector<std::string>(rows.size()));
    const std::vector<size_t> blocks = recordings_or_blocks(alone);
    single.push_back(data_.labels.name_at(rows[0]));
    for (size_t i = 0; i < rows.size(); ++i) recordings_[rows[i]] = single.size() * data_.rows() + blocks[i];
  }
  recordings_ = renumbered(recordings_);
  if (!data_.groups.any() || !single.empty()) {
    monitor.warn(
        fmt::format("{}, so the test is blocks of similar rows, which flatters every method; give --groups or --test",
                    single.empty() ? "no recordings are given" : "there is only one recording of " + listed(single)));
  }
  const size_t folds = number_of_folds(options_.folds);
  require(folds <= std::ranges::max(recordings_) + 1,
          "{} folds need as many recordings, and there are {}; give fewer --folds", folds,
          std::ranges::max(recordings_) + 1);
  while (fold_names_.size() < folds) fold_names_.push_back(std::to_string(fold_names_.size() + 1));
}

void Splitter::list_splits(Monitor& monitor) {
  std::set<std::string> untrained;
  for (size_t number = 0; number < options_.seeds; ++number) {
    const std::uint64_t seed = options_.seed + number;
    const std::vector<bool> is_known = known_classes(seed);
    const std::vector<size_t> fold_of = folds_of_rows(seed);
    const auto is_unknown = [&](const std::string& name) {
      return data_.labels.code_of(name) == Labels::kMissing || !is_known[data_.labels.code_of(name)];
    };
    for (size_t fold = 0; fold < std::max<size_t>(fold_count(), 1); ++fold) {
      const Rows rows = rows_of(fold, fold_of, is_known);
      untrained.insert(rows.untrained.begin(), rows.untrained.end());
      Labels tested = test_source().labels.select(rows.test);
      for (const TrueTarget& target : test_source().true_targets) tested.push_back(target.label);
      Split split{seed, fold, fold_count() > 0 ? fold_names_[fold] : "", rows.train.size(), rows.test.size()};
      std::ranges::copy_if(tested.names(), std::back_inserter(split.unknown_classes), is_unknown);
      std::ranges::sort(split.unknown_classes, natural_less);
      if (test_source().has_true_targets || split.unknown_classes.size() < tested.names().size())
        splits_.push_back(std::move(split));
    }
  }
  const std::string reason =
      fmt::format("all rows of {} are in one fold", listed({untrained.begin(), untrained.end()}));
  require(!splits_.empty(), "no test has a row of a known class{}",
          untrained.empty() ? "" : ": " + reason + "; give a number of --folds");
  if (!untrained.empty()) monitor.warn(reason + ", which cannot train on them, so they are not tested as known");
}

std::vector<bool> Splitter::known_classes(std::uint64_t seed) const {
  if (!draws_classes_) return options_.classes.known_among(data_.labels);
  std::vector<size_t> codes = all_rows(data_.labels.names().size());
  std::vector<bool> is_known(codes.size(), true);
  std::erase_if(
      codes, [&](size_t code) { return test_source().labels.code_of(data_.labels.names()[code]) == Labels::kMissing; });
  Random(seed).stream("unknown").shuffle(codes);
  codes.resize(std::min(std::max<size_t>(codes.size() / 3, 1), codes.size()));
  for (const size_t code : codes) is_known[code] = false;
  return is_known;
}

std::vector<size_t> Splitter::folds_of_rows(std::uint64_t seed) const {
  if (test_) return std::vector(data_.rows(), kNoFold);
  if (leaves_one_out()) return recordings_;
  const Random random = Random(seed).stream("split");
  return fold_count() > 0 ? deal_recordings(data_.labels, recordings_, fold_count(), random)
                          : set_aside(data_.labels, recordings_, random);
}

Splitter::Rows Splitter::rows_of(size_t fold, std::span<const size_t> fold_of,
                                 const std::vector<bool>& is_known) const {
  Rows rows;
  std::vector<bool> is_trained(is_known.size());
  for (size_t row = 0; row < data_.rows(); ++row) {
    const size_t code = data_.labels.codes()[row];
    if (fold_of[row] == fold) rows.test.push_back(row);
    if (fold_of[row] == fold || (code != Labels::kMissing && !is_known[code])) continue;
    rows.train.push_back(row);
    if (code != Labels::kMissing) is_trained[code] = true;
  }
  if (test_) rows.test = all_rows(test_->rows());
  if (test_source().has_true_targets) return rows;
  if (fold_count() > 0) borrow_unknown_rows(is_known, rows);
  for (size_t code = 0; code < is_known.size(); ++code) {
    if (is_known[code] && !is_trained[code]) rows.untrained.push_back(data_.labels.names()[code]);
  }
  std::erase_if(rows.test, [&](size_t row) {
    const size_t code = data_.labels.code_of(test_source().labels.name_at(row));
    return code != Labels::kMissing && is_known[code] ? !is_trained[code] : options_.closed_set;
  });
  return rows;
}

// Where each recording holds one class, a fold may have no unknown row. Recordings that hold only unknown classes are
// never trained on, so they can serve any such fold.
void Splitter::borrow_unknown_rows(const std::vector<bool>& is_known, Rows& rows) const {
  const auto is_unknown = [&](size_t row) {
    return data_.labels.codes()[row] != Labels::kMissing && !is_known[data_.labels.codes()[row]];
  };
  if (std::ranges::any_of(rows.test, is_unknown)) return;
  std::set<size_t> trained_on;
  for (const size_t row : rows.train) trained_on.insert(recordings_[row]);
  for (size_t row = 0; row < data_.rows(); ++row) {
    if (is_unknown(row) && !trained_on.contains(recordings_[row])) rows.test.push_back(row);
  }
}

Trial Splitter::trial(const Split& split, Monitor& monitor) const {
  const Rows rows = rows_of(split.fold, folds_of_rows(split.seed), known_classes(split.seed));
  Trial trial{data_.select(rows.train), test_source().select(rows.test)};
  keep_training_rows(trial.train, {}, monitor);
  require_even_edges(trial.train);
  return trial;
}

}  // namespace hrrp
