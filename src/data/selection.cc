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

std::function<bool(const std::string&)> matcher_for(std::string_view wanted) {
  const size_t dots = wanted.find("..");
  if (dots == std::string_view::npos) {
    return [name = canonical_name(wanted)](const std::string& value) { return value == name; };
  }
  const auto bound = [&](std::string_view text, double open) {
    const std::optional<double> number = trim(text).empty() ? open : parse_number(trim(text));
    if (!number) fail("--where has the range \"{}\", whose ends are not numbers", wanted);
    return *number;
  };
  return [low = bound(wanted.substr(0, dots), -HUGE_VAL),
          high = bound(wanted.substr(dots + 2), HUGE_VAL)](const std::string& value) {
    const double number = parse_number(value).value_or(std::nan(""));
    return number >= low && number <= high;
  };
}

void check_classes(const Labels& labels, Monitor& monitor) {
  const std::vector<std::string>& names = labels.names();
  require(names.size() >= 2, "training needs two or more classes, and {}",
          names.empty() ? "no usable row has a label" : fmt::format("every row is of the class \"{}\"", names[0]));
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

std::vector<size_t> rows_where(const Dataset& data, const std::vector<std::string>& conditions) {
  std::vector<size_t> rows = all_rows(data.rows());
  for (const std::string_view condition : conditions) {
    const size_t equals = condition.find('=');
    require(equals != std::string_view::npos && equals > 0, "--where takes NAME=VALUES, as in view=8..10, not \"{}\"",
            condition);
    const bool negated = condition[equals - 1] == '!';
    const auto value_at = values_named(data, std::string(trim(condition.substr(0, equals - (negated ? 1 : 0)))));
    std::vector<std::function<bool(const std::string&)>> matchers;
    for (const std::string_view wanted : split(condition.substr(equals + 1), ','))
      matchers.push_back(matcher_for(wanted));
    std::erase_if(rows, [&](size_t row) {
      const std::string value = value_at(row);
      return std::ranges::any_of(matchers, [&](const auto& matches) { return matches(value); }) == negated;
    });
  }
  return rows;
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
