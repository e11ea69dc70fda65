#include "data/selection.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "signal/preprocessing.h"

namespace hrrp {
namespace {

std::function<std::string(size_t)> values_named(const Dataset& data, const std::string& name) {
  if (const auto found = data.columns.find(name); found != data.columns.end()) {
    return [&column = found->second](size_t row) { return column.text(row); };
  }
  if (name == "y" || name == "label" || name == "class") return [&](size_t row) { return data.labels.name_at(row); };
  if (name == "group") return [&](size_t row) { return data.groups.name_at(row); };
  if (name == "row") return [&](size_t row) { return std::to_string(data.file_rows[row]); };
  std::vector<std::string> names{"y", "group", "row"};
  for (const auto& [own, column] : data.columns) names.push_back(own);
  fail("--where names \"{}\", which has no value for each row; there are {}", name, listed(names));
}

std::optional<std::pair<double, double>> range_in(std::string_view wanted) {
  const size_t dots = wanted.find("..");
  if (dots == std::string_view::npos) return std::nullopt;
  const auto bound = [&](std::string_view text, double open) {
    const std::optional<double> number = trim(text).empty() ? open : parse_number(trim(text));
    if (!number) fail("--where has the range \"{}\", whose ends are not numbers", wanted);
    return *number;
  };
  return std::pair(bound(wanted.substr(0, dots), -HUGE_VAL), bound(wanted.substr(dots + 2), HUGE_VAL));
}

void check_classes(const Labels& labels, Monitor& monitor) {
  const std::vector<std::string>& names = labels.names();
  require(!names.empty(), "training needs a class, and no usable row has a label");
  require(names.size() <= kMaxClasses, "there are {} classes; the limit is {}. Are these the labels?", names.size(),
          kMaxClasses);
  std::map<std::string, std::string> by_lower_case;
  std::vector<std::string> tiny;
  const std::vector<std::vector<size_t>> rows = labels.rows_by_code();
  for (size_t code = 0; code < names.size(); ++code) {
    const std::string lower = lower_case(names[code]);
    require(lower != kUnknownLabel && lower != kInvalidLabel,
            "a class is named \"{0}\", which predictions use for something else; rename it, or leave it out with "
            "--unknown {0}",
            names[code]);
    if (const auto [other, fresh] = by_lower_case.emplace(lower, names[code]); !fresh) {
      monitor.warn(fmt::format(R"(the classes "{}" and "{}" differ only in letter case)", other->second, names[code]));
    }
    if (rows[code].size() < 10) tiny.push_back(fmt::format("{} ({})", names[code], counted(rows[code].size(), "row")));
  }
  if (!tiny.empty()) monitor.warn(fmt::format("too few rows to learn these classes well: {}", listed(tiny)));
}

}  // namespace

RowFilter::RowFilter(const std::vector<std::string>& conditions) {
  for (const std::string_view text : conditions) {
    const size_t equals = text.find('=');
    require(equals != std::string_view::npos && equals > 0, "--where takes NAME=VALUES, as in view=8..10, not \"{}\"",
            text);
    const bool negated = text[equals - 1] == '!';
    Condition condition{std::string(trim(text.substr(0, equals - (negated ? 1 : 0)))), negated};
    for (const std::string_view wanted : split(text.substr(equals + 1), ','))
      condition.values.push_back({canonical_name(wanted), range_in(wanted)});
    conditions_.push_back(std::move(condition));
  }
}

bool RowFilter::Condition::matches(const std::string& value, bool is_number) {
  constexpr size_t kExamples = 8;
  if (examples.size() < kExamples && !value.empty() && examples.code_of(value) == Labels::kMissing)
    examples.push_back(value);
  const double number = parse_number(value).value_or(std::nan(""));
  bool any = false;
  for (Value& wanted : values) {
    const bool equal = wanted.range ? number >= wanted.range->first && number <= wanted.range->second
                                    : value == wanted.name || (is_number && number == parse_number(wanted.name));
    wanted.seen = wanted.seen || equal;
    any = any || equal;
  }
  return any;
}

std::vector<size_t> RowFilter::rows_of(const Dataset& data) {
  std::vector<bool> dropped(data.rows());
  for (Condition& condition : conditions_) {
    const auto value_at = values_named(data, condition.name);
    const bool is_number = data.columns.contains(condition.name) && !data.columns.at(condition.name).is_text();
    for (size_t row = 0; row < data.rows(); ++row) {
      if (condition.matches(value_at(row), is_number) == condition.negated) dropped[row] = true;
    }
  }
  std::vector<size_t> rows = all_rows(data.rows());
  std::erase_if(rows, [&](size_t row) { return dropped[row]; });
  return rows;
}

void RowFilter::require_values_seen() const {
  for (const Condition& condition : conditions_) {
    for (const Value& value : condition.values) {
      require(value.seen || value.range || value.name.empty(), "--where names \"{}\", and no row has that {}; {}",
              value.name, condition.name,
              condition.examples.any() ? "they have values such as " + listed(condition.examples.names())
                                       : "they have none");
    }
  }
}

std::vector<size_t> thinned_rows(const Labels& labels, std::optional<size_t> most) {
  std::vector<std::vector<size_t>> classes = labels.rows_by_code();
  std::ranges::stable_sort(classes, {}, &std::vector<size_t>::size);
  const size_t room = most.value_or(labels.size());
  require(room >= classes.size(), "{} reference rows cannot hold {} classes; raise --max-bank", room, classes.size());
  std::vector<size_t> kept;
  for (size_t done = 0; done < classes.size(); ++done) {
    for (const size_t row : evenly_spaced(classes[done], (room - kept.size()) / (classes.size() - done)))
      kept.push_back(row);
  }
  std::ranges::sort(kept);
  return kept;
}

std::vector<bool> ClassChoice::known_among(const Labels& labels) const {
  require(known.empty() || unknown.empty(), "give --known or --unknown, not both");
  std::vector<bool> is_known(labels.names().size(), known.empty());
  for (const std::string& name : known.empty() ? unknown : known) {
    const size_t code = labels.code_of(canonical_name(name));
    require(code != Labels::kMissing, "there is no class \"{}\"; there are {}", name, listed(labels.names(), 30));
    is_known[code] = !known.empty();
  }
  return is_known;
}

void keep_training_rows(Dataset& data, const ClassChoice& classes, Monitor& monitor) {
  const std::vector<bool> is_known = classes.known_among(data.labels);
  std::vector<size_t> kept;
  std::vector<std::string> invalid;
  size_t unlabelled = 0;
  for (size_t row = 0; row < data.rows(); ++row) {
    const size_t code = data.labels.codes()[row];
    if (code == Labels::kMissing) {
      ++unlabelled;
    } else if (is_known[code] && is_valid_profile(data.amplitudes[row])) {
      kept.push_back(row);
    } else if (is_known[code]) {
      invalid.push_back(std::to_string(row));
    }
  }
  if (unlabelled > 0) monitor.warn(fmt::format("left out {} with no label", counted(unlabelled, "row")));
  if (!invalid.empty()) {
    monitor.warn(fmt::format("left out {} of all zeros or values that are not finite: {}",
                             counted(invalid.size(), "row"), listed(invalid, 5)));
  }
  data.keep(kept);
  check_classes(data.labels, monitor);
}

}  // namespace hrrp
