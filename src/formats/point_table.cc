#include "formats/point_table.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "formats/axis.h"
#include "formats/column_names.h"

namespace hrrp {
namespace {

// Whether the values do not simply rise or fall.
bool starts_again(std::span<const double> values) {
  return !std::ranges::is_sorted(values) && !std::ranges::is_sorted(values, std::greater());
}

// Instruments put these between the sweeps of one file, with the header again.
bool is_between_sweeps(std::string_view line, std::span<const std::string_view> fields, const CsvColumns& columns) {
  const std::string start = lower_case(trim(line).substr(0, 6));
  return is_closing_line(line) || std::ranges::equal(fields, columns.names) ||
         (fields.size() != columns.width && is_comment_line(line)) ||
         (start.starts_with("begin") &&
          std::ranges::none_of(fields, [](std::string_view field) { return parse_number(field).has_value(); }));
}

class PointTable final : public MemoryArchive {
 public:
  PointTable(LineIndex& lines, const CsvDialect& dialect, const CsvColumns& columns)
      : dialect_(dialect), names_(columns.names), pairs_(column_pairs(names_)), texts_(columns.width) {
    lines.read(columns.first_line, lines.size(), [&](size_t, std::span<const LineIndex::Line> run) {
      for (const LineIndex::Line& line : run) add_line(line, columns);
    });
    find_axis();
    std::set<size_t> taken{axis_.value_or(names_.size())};
    for (const ColumnPair& pair : pairs_) {
      add_values(pair.name, complex_values(pair));
      taken.insert({pair.first, pair.second});
    }
    for (size_t column = 0; column < names_.size(); ++column) {
      if (!taken.contains(column) && !names_[column].empty()) add_other(column);
    }
    if (axis_ && !is_position_name(names_[*axis_]))
      add_as({.name = "frequency", .unit = names_[*axis_]},
             {{points_}, Buffer<double>(axis_values_.begin(), axis_values_.end())});
  }

  bool holds_sweeps() const override { return axis_ && is_frequency_name(names_[*axis_]) && is_complex_; }

 private:
  void add_line(const LineIndex::Line& line, const CsvColumns& columns) {
    dialect_.split(line.text, fields_);
    while (fields_.size() > columns.width && fields_.back().empty()) fields_.pop_back();
    if (is_between_sweeps(line.text, fields_, columns)) return;
    require(fields_.size() == columns.width, "line {}: it has {}, and the other lines have {}", line.number,
            counted(fields_.size(), "field"), columns.width);
    for (size_t column = 0; column < columns.width; ++column)
      texts_[column].emplace_back(is_missing_text(fields_[column], line.text) ? "" : fields_[column]);
    line_numbers_.push_back(line.number);
  }

  bool holds_numbers(size_t column) const {
    return 2 * static_cast<size_t>(std::ranges::count_if(
                   texts_[column], [&](const std::string& text) { return dialect_.number(text).has_value(); })) >
           line_numbers_.size();
  }

  std::complex<double> number_at(size_t column, size_t line) const {
    const std::string_view text = texts_[column][line];
    const std::optional<std::complex<double>> number = is_missing_field(text) ? std::nan("") : dialect_.number(text);
    if (!number) {
      fail("line {}: field {} is {:?}, and a number was expected", line_numbers_[line], column + 1, text.substr(0, 40));
    }
    return *number;
  }

  std::vector<double> reals_of(size_t column, std::span<const size_t> lines) const {
    std::vector<double> values;
    for (const size_t line : lines) values.push_back(number_at(column, line).real());
    return values;
  }

  bool varies(size_t column) const {
    return std::ranges::count(texts_[column], texts_[column][0]) < std::ssize(texts_[column]);
  }

  // A first column of numbers that is no part of a value, whatever its name.
  bool could_be_axis() const {
    const bool is_paired =
        std::ranges::any_of(pairs_, [](const ColumnPair& pair) { return pair.first == 0 || pair.second == 0; });
    return !pairs_.empty() && !is_paired && !names_[0].empty() && holds_numbers(0) && points_ > 1 &&
           texts_[0][0] != texts_[0][1];
  }

  // The axis is a frequency that varies, or else a position that does not simply rise. With none, all is one profile.
  void find_axis() {
    order_ = all_rows(line_numbers_.size());
    points_ = order_.size();
    require(points_ > 0, "it holds no rows of numbers");
    for (size_t column = 0; column < names_.size(); ++column) {
      if (is_frequency_name(names_[column]) && varies(column)) return sort_along(column, reals_of(column, order_));
    }
    for (size_t column = 0; column < names_.size(); ++column) {
      if (!is_position_name(names_[column]) || !holds_numbers(column)) continue;
      const std::vector<double> values = reals_of(column, order_);
      if (!std::ranges::is_sorted(values)) return sort_along(column, values);
    }
    if (!is_position_name(names_[0]) && could_be_axis()) sort_along(0, reals_of(0, order_));
  }

  void sort_along(size_t column, const std::vector<double>& values) {
    std::map<double, std::vector<size_t>> lines_at;
    for (size_t line = 0; line < values.size(); ++line) {
      require(std::isfinite(values[line]), "line {}: it has no {}", line_numbers_[line], names_[column]);
      lines_at[values[line]].push_back(line);
    }
    axis_ = column;
    points_ = lines_at.size();
    const auto& [lowest, first_lines] = *lines_at.begin();
    for (const auto& [value, lines] : lines_at) {
      require(lines.size() == first_lines.size(),
              "its profiles do not all have the same points: {} is {} on {}, and {} on {}", names_[column], lowest,
              counted(first_lines.size(), "line"), value, lines.size());
    }
    for (const auto& [value, lines] : lines_at) {
      for (size_t sweep = 0; sweep < lines.size(); ++sweep)
        order_[sweep * points_ + axis_values_.size()] = lines[sweep];
      axis_values_.push_back(value);
    }
  }

  // Radians never step by more than a turn. Degrees that keep within one turn's radians would be no echo's.
  bool is_in_degrees(const ColumnPair& pair, std::span<const double> phases) const {
    constexpr double kRoundedTurn = 6.3;
    if (pair.in_degrees) return *pair.in_degrees;
    bool within_turn = true;
    for (size_t i = 0; i < phases.size(); ++i) {
      if (i % points_ > 0 && std::abs(phases[i] - phases[i - 1]) > kRoundedTurn) return true;
      within_turn = within_turn && !(std::abs(phases[i]) > kRoundedTurn);
    }
    require(within_turn, R"x(the column {0} may be in degrees or in radians; name it "{0} (deg)" or "{0} (rad)")x",
            names_[pair.second]);
    return false;
  }

  Array::Values complex_values(const ColumnPair& pair) const {
    const std::vector<double> first = reals_of(pair.first, order_);
    const std::vector<double> second = reals_of(pair.second, order_);
    Buffer<std::complex<double>> values(first.size());
    if (pair.form == ColumnPair::Form::cartesian) {
      for (size_t i = 0; i < values.size(); ++i) values[i] = {first[i], second[i]};
      return values;
    }
    // Only a magnitude in decibels can be negative.
    const bool in_decibels =
        pair.form == ColumnPair::Form::decibels || std::ranges::any_of(first, [](double size) { return size < 0; });
    const double radians = is_in_degrees(pair, second) ? std::numbers::pi / 180 : 1;
    for (size_t i = 0; i < values.size(); ++i) values[i] = from_polar(first[i], in_decibels, second[i] * radians);
    return values;
  }

  void add_values(const std::string& name, Array::Values values) {
    const size_t sweeps = order_.size() / points_;
    Array array{sweeps == 1 ? Shape{points_, 1} : Shape{sweeps, points_}, std::move(values)};
    is_complex_ = is_complex_ || array.kind() == Kind::complex;
    add_as({.name = name, .is_part = true, .has_profiles_in_rows = sweeps > 1}, std::move(array));
  }

  void add_numbers(size_t column) {
    Buffer<std::complex<double>> values;
    for (const size_t line : order_) values.push_back(number_at(column, line));
    if (std::ranges::any_of(values, [](std::complex<double> value) { return value.imag() != 0; }))
      return add_values(names_[column], std::move(values));
    const std::vector<double> reals = reals_of(column, order_);
    add_values(names_[column], Buffer<double>(reals.begin(), reals.end()));
  }

  void add_other(size_t column) {
    const std::vector<std::string>& texts = texts_[column];
    std::vector<std::string> of_sweeps;
    bool is_constant = true;
    for (size_t i = 0; i < order_.size(); ++i) {
      if (i % points_ == 0) of_sweeps.push_back(dialect_.text(texts[order_[i]]));
      is_constant = is_constant && texts[order_[i]] == texts[order_[i - i % points_]];
    }
    if (is_constant) {
      const bool are_words = std::ranges::all_of(of_sweeps, [](const std::string& text) {
        return 2 * std::ranges::count_if(text, [](char letter) { return letter >= '0' && letter <= '9'; }) <
               std::ssize(text);
      });
      add_as({.name = names_[column], .is_table_column = true, .is_categorical = are_words},
             {{of_sweeps.size()}, of_sweeps});
    } else if (holds_numbers(column) && pairs_.empty()) {
      if (!is_position_name(names_[column])) add_numbers(column);
    } else if (!holds_numbers(column) || (!axis_ && !is_position_name(names_[column]))) {
      // A few names would be those of several profiles. Many are notes or times.
      require(
          std::set(texts.begin(), texts.end()).size() * kMinCells > texts.size(),
          "its column {} changes within one profile; give all profiles the same values in a column named frequency, "
          "range or sample",
          names_[column]);
    }
  }

  CsvDialect dialect_;
  std::vector<std::string> names_;
  std::vector<ColumnPair> pairs_;
  std::vector<std::string_view> fields_;
  std::vector<std::vector<std::string>> texts_;  // By column.
  std::vector<size_t> line_numbers_;
  std::optional<size_t> axis_;
  std::vector<double> axis_values_;
  size_t points_ = 0;
  std::vector<size_t> order_;  // The lines, profile after profile.
  bool is_complex_ = false;
};

}  // namespace

bool is_point_table(std::span<const std::string> names, std::span<const std::vector<std::string_view>> sample,
                    const CsvDialect& dialect) {
  // So many pairs, or so many other columns, are the cells of one profile.
  if (names.size() >= 3 * kMinCells) return false;
  const size_t pairs = column_pairs(names).size();
  if (pairs >= kMinCells || names.size() - 2 * pairs >= kMinCells) return false;
  if (pairs > 0) return true;
  for (size_t column = 0; column < names.size(); ++column) {
    const bool is_frequency = is_frequency_name(names[column]);
    if (!is_frequency && !is_position_name(names[column])) continue;
    std::vector<double> values;
    bool is_complex = false;
    for (const std::vector<std::string_view>& row : sample) {
      if (const auto number = column < row.size() ? dialect.number(row[column]) : std::nullopt)
        values.push_back(number->real());
      for (const std::string_view field : row) is_complex = is_complex || dialect.number(field).value_or(0).imag() != 0;
    }
    const bool repeats = values.size() > 1 && values[0] == values[1] && values[0] != values.back();
    if (starts_again(values) || (is_frequency && (repeats || is_complex))) return true;
  }
  return false;
}

std::unique_ptr<Archive> open_point_table(LineIndex& lines, const CsvDialect& dialect, const CsvColumns& columns) {
  return std::make_unique<PointTable>(lines, dialect, columns);
}

}  // namespace hrrp
