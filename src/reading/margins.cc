#include "reading/margins.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.h"
#include "core/limits.h"
#include "core/statistics.h"
#include "core/text.h"
#include "data/labels.h"

namespace hrrp {
namespace {

struct ColumnFacts {
  bool whole = true;
  std::set<float> values;
};

ColumnFacts facts_of(ConstView sample, size_t column) {
  ColumnFacts facts;
  for (size_t row = 0; row < sample.rows(); ++row) {
    const float value = sample[row][column];
    if (!std::isfinite(value)) continue;
    facts.whole = facts.whole && value == std::floor(value);
    facts.values.insert(value);
  }
  return facts;
}

// `beside` is the next column inwards.
bool looks_like_labels(ConstView sample, size_t column, size_t beside) {
  const ColumnFacts own = facts_of(sample, column);
  const ColumnFacts cells = facts_of(sample, beside);
  // A column of zeros or ones alone is as likely padding, or a peak that was scaled to 1.
  if (!own.whole || own.values.empty() || own.values == std::set{0.0F} || own.values == std::set{1.0F}) return false;
  return !cells.whole || (3 * own.values.size() <= cells.values.size() && cells.values.size() >= 10);
}

// The widest run of zeros and ones from `first` that has a single one in each row.
size_t one_hot_width(ConstView sample, size_t first) {
  size_t width = 0;
  size_t used = 0;
  std::vector<float> sums(sample.rows());
  for (size_t column = first; column + kMinCells < sample.columns(); ++column) {
    for (size_t row = 0; row < sample.rows(); ++row) {
      const float value = sample[row][column];
      sums[row] += value;
      if ((value != 0 && value != 1) || sums[row] > 1) return used >= 2 ? width : 0;
    }
    used += facts_of(sample, column).values.contains(1) ? 1 : 0;
    if (width == 0 && std::ranges::count(sums, 0.0F) == 0) width = column - first + 1;
  }
  return used >= 2 ? width : 0;
}

}  // namespace

Margins Margins::parse(std::string_view labels) {
  constexpr std::string_view kOneHot = "one-hot";
  if (!labels.starts_with(kOneHot)) return {.first = labels == "first", .last = labels == "last"};
  const double count = parse_number(labels.substr(std::min(labels.size(), kOneHot.size() + 1))).value_or(0);
  require(count >= 2 && count <= kMaxClasses && count == std::floor(count),
          "--labels one-hot:N needs the number of classes, as in one-hot:3");
  return {.one_hot = static_cast<size_t>(count)};
}

std::string Margins::describe_labels() const {
  if (one_hot > 0) return fmt::format("{} one-hot columns", one_hot);
  return first ? (row_numbers ? "the second column" : "the first column") : "the last column";
}

std::string Margins::label_of(std::span<const float> row) const {
  row = row.subspan(row_numbers ? 1 : 0);
  if (one_hot == 0) {
    return canonical_name(first ? row.front() : row.back());
  }
  const std::span<const float> flags = row.first(one_hot);
  const auto zeros = static_cast<size_t>(std::ranges::count(flags, 0.0F));
  if (zeros == one_hot) return "";
  require(zeros + 1 == one_hot && flags[argmax(flags)] == 1, "the first {} columns are not one-hot: {}", one_hot,
          fmt::join(flags, " "));
  return std::to_string(argmax(flags));
}

void Margins::require_labels_in(ConstView sample) const {
  if (!first && !last) return;
  const ColumnFacts facts = facts_of(sample, first ? leading() - 1 : sample.columns() - 1);
  require(facts.whole || 2 * facts.values.size() <= sample.rows(),
          "{} has fractions that seldom repeat, such as {:g}, so it holds no labels", describe_labels(),
          facts.values.empty() ? 0 : *facts.values.rbegin());
}

bool starts_with_timestamps(ConstView sample) {
  return !sample.empty() && sample.columns() > kMinCells &&
         std::ranges::all_of(all_rows(sample.rows()), [&](size_t row) {
           return sample[row][0] >= 0x1p24F && sample[row][0] > 1000 * std::abs(sample[row][1]);
         });
}

Margins find_margins(ConstView sample, bool row_numbers) {
  Margins margins{.row_numbers = row_numbers};
  const size_t first = margins.leading();
  if (sample.columns() <= first + kMinCells || sample.rows() < 2) return margins;
  margins.one_hot = one_hot_width(sample, first);
  margins.first = margins.one_hot == 0 && looks_like_labels(sample, first, first + 1);
  margins.last = looks_like_labels(sample, sample.columns() - 1, sample.columns() - 2);
  return margins;
}

}  // namespace hrrp
