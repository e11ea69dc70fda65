#include "experiment/trial.h"

#include <set>

#include "core/error.h"
#include "core/random.h"
#include "core/text.h"
#include "data/diagnosis.h"
#include "experiment/evaluation.h"

namespace hrrp {
namespace {

// A class of one recording is split by blocks of similar rows, for want of anything better.
std::vector<bool> set_aside(const Dataset& data, Random random, Monitor& monitor) {
  const std::vector<size_t> recordings = recordings_or_blocks(data);
  std::vector<bool> is_test(data.rows());
  std::vector<std::string> single;
  for (const std::vector<size_t>& rows : data.labels.rows_by_code()) {
    std::vector<size_t> own = gather(recordings, rows);
    if (data.groups.any() && std::ranges::min(own) == std::ranges::max(own)) {
      Dataset alone = data.select(rows);
      alone.groups = Labels(std::vector<std::string>(rows.size()));
      own = recordings_or_blocks(alone);
      single.push_back(data.labels.name_at(rows[0]));
    }
    const std::set<size_t> distinct(own.begin(), own.end());
    std::vector<size_t> order(distinct.begin(), distinct.end());
    random.shuffle(order);
    order.resize(std::min(std::max<size_t>((3 * order.size() + 5) / 10, 1), order.size() - 1));
    std::ranges::sort(order);
    for (size_t i = 0; i < rows.size(); ++i) is_test[rows[i]] = std::ranges::binary_search(order, own[i]);
  }
  if (!data.groups.any() || !single.empty()) {
    monitor.warn(
        fmt::format("{}, so the test is blocks of similar rows, which flatters every method; give --groups or --test",
                    single.empty() ? "no recordings are given" : "there is only one recording of " + listed(single)));
  }
  return is_test;
}

}  // namespace

Trial::Trial(const Dataset& data, const std::optional<Dataset>& given_test, ClassChoice classes, std::uint64_t seed,
             Monitor& monitor) {
  const Random random(seed);
  if (given_test) {
    train = data;
    test = *given_test;
  } else {
    const std::vector<bool> is_test = set_aside(data, random.stream("split"), monitor);
    std::array<std::vector<size_t>, 2> rows;
    for (size_t row = 0; row < data.rows(); ++row) rows[is_test[row] ? 1 : 0].push_back(row);
    train = data.select(rows[0]);
    test = data.select(rows[1]);
  }
  // A class named "unknown" is never trained on.
  const bool has_unknown_class = train.labels.code_of(kUnknownLabel) != Labels::kMissing;
  if (has_unknown_class && classes.known.empty()) classes.unknown.emplace_back(kUnknownLabel);
  if (classes.known.empty() && classes.unknown.empty() && unknown_classes().empty() && !test.has_true_targets) {
    std::vector<std::string> names = train.labels.names();
    require(names.size() >= 3, "the test has no unknown class, and {} classes are too few to leave one out",
            names.size());
    std::erase_if(names, [&](const std::string& name) { return test.labels.code_of(name) == Labels::kMissing; });
    random.stream("unknown").shuffle(names);
    names.resize(std::max<size_t>(names.size() / 3, 1));
    classes.unknown = names;
    classes_were_drawn = true;
  }
  keep_training_rows(train, classes, monitor);
  require_even_edges(train);
}

std::vector<std::string> Trial::unknown_classes() const {
  Labels all = test.labels;
  for (const TrueTarget& target : test.true_targets) all.push_back(target.label);
  std::vector<std::string> names = all.names();
  std::erase_if(names, [&](const std::string& name) { return train.labels.code_of(name) != Labels::kMissing; });
  return names;
}

}  // namespace hrrp
