#include "formats/csv_columns.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "formats/axis.h"
#include "formats/column_names.h"
#include "formats/pattern.h"
#include "formats/point_table.h"

namespace hrrp {
namespace {

using Fields = std::vector<std::string_view>;

bool is_phase_name(const std::string& name) { return lower_case(name).starts_with("phase"); }

// The name with its last number taken out, and that number: cell_12 and cell_13 belong to one series.
struct Numbered {
  std::string stem;
  double number;
};

std::optional<Numbered> series_of(const std::string& name) {
  const size_t last = name.find_last_of("0123456789");
  if (last == std::string::npos) return std::nullopt;
  const size_t before = name.find_last_not_of("0123456789.,-", last);
  std::string digits = name.substr(before + 1, last - before);
  std::ranges::replace(digits, ',', '.');
  // After a letter, a hyphen or a point only joins the number on, as in bin-3.
  const bool is_joined = before != std::string::npos && std::isalpha(static_cast<unsigned char>(name[before])) != 0;
  if (is_joined) digits.erase(0, digits.find_first_not_of(".-"));
  return Numbered{lower_case(name.substr(0, before + 1) + name.substr(last + 1)), parse_number(digits).value_or(NAN)};
}

class Survey {
 public:
  Survey(const CsvDialect& dialect, std::span<const std::string> start, std::span<const std::string> spread,
         size_t lines)
      : dialect_(dialect) {
    for (const std::string& line : start) rows_.push_back(dialect.split(line));
    for (const std::string& line : spread) rows_.push_back(dialect.split(line));
    find_width();
    while (found_.first_line < start.size() && !is_data(start[found_.first_line], found_.first_line))
      ++found_.first_line;
    require(found_.first_line < start.size(), "it holds no rows of numbers{}",
            start.size() < lines ? fmt::format(" in its first {} lines", start.size()) : "");
    require(found_.width <= kMaxCells * 2, "it has {} columns; the limit is {}", found_.width, kMaxCells * 2);
    find_header(start);
    rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(found_.first_line));
    count_ = lines - found_.first_line;
  }

  CsvColumns run() && {
    found_.names = names_;
    found_.is_point_table = is_point_table(names_, rows_, dialect_);
    if (found_.is_point_table) return std::move(found_);
    std::vector<size_t> numeric;
    for (size_t column = 0; column < found_.width; ++column) {
      if (!is_text_column(column) && !is_index_column(column)) numeric.push_back(column);
    }
    require(!numeric.empty(), "it holds no column of numbers");
    const std::set<std::string> distinct(names_.begin(), names_.end());
    if (names_[numeric.back()].empty() || 2 * distinct.size() > numeric.size()) {
      if (!add_series(numeric)) add_unnumbered(numeric);
    } else if (!add_series(numeric, true)) {
      found_.column_labels = gather(names_, numeric);
      add_matrix("cells", numeric);
    }
    found_.fields.front().variable.may_be_transposed = suggests_profiles_in_columns();
    add_side_columns();
    return std::move(found_);
  }

 private:
  static size_t filled_width(const Fields& row) {
    return static_cast<size_t>(std::ranges::find_if_not(row.rbegin(), row.rend(), &std::string_view::empty).base() -
                               row.begin());
  }

  // The most frequent number of fields, less those at the end that are empty in every such line.
  void find_width() {
    std::map<size_t, size_t> weights;
    for (const Fields& row : rows_) weights[row.size()] += numbers_in(row).size();
    const size_t usual = std::ranges::max_element(weights, {}, &std::pair<const size_t, size_t>::second)->first;
    for (const Fields& row : rows_) {
      if (row.size() != usual) continue;
      found_.width = std::max(found_.width, filled_width(row));
      if (!numbers_in(row).empty()) last_usual_ = row;
    }
  }

  std::vector<float> numbers_in(const Fields& row) const {
    std::vector<float> numbers;
    for (const std::string_view field : row) {
      if (const auto number = dialect_.number(field)) numbers.push_back(static_cast<float>(number->real()));
    }
    return numbers;
  }

  size_t words_in(const Fields& row) const {
    return static_cast<size_t>(std::ranges::count_if(
        row, [&](std::string_view field) { return !dialect_.number(field) && !is_missing_field(field); }));
  }

  // A title may have a few numbers among its words. A header may be all numbers: the cells' indices or ranges.
  bool is_data(std::string_view text, size_t line) const {
    const std::vector<float> numbers = numbers_in(rows_[line]);
    const size_t usual = numbers_in(last_usual_).size();
    if (2 * numbers.size() <= usual || text.starts_with("# ")) return false;
    if (words_in(rows_[line]) > words_in(last_usual_) &&
        (is_comment_line(text) || (numbers.size() < usual && filled_width(rows_[line]) != found_.width)))
      return false;
    const auto is_axis = [](std::span<const float> values) {
      return values.size() >= kMinCells && is_evenly_spaced(values);
    };
    return line + 1 == rows_.size() || !is_axis(numbers) || is_axis(numbers_in(rows_[line + 1]));
  }

  // Empty if the line cannot be the header.
  std::vector<std::string> names_in_line(std::string_view line) const {
    line = trim(line);
    if (is_comment_line(line) || line.starts_with('%') ||
        (line.starts_with('#') && line.size() > 1 && std::isalpha(static_cast<unsigned char>(line[1])) != 0))
      line.remove_prefix(std::min(line.find_first_not_of("#%!/ "), line.size()));
    std::vector<std::string> names;
    for (const std::string_view field : dialect_.split(line)) {
      // Between blanks, a unit in brackets belongs to the name before it.
      if (dialect_.separator == ' ' && !names.empty() && field.find_first_of("([") == 0) {
        names.back().append(" ").append(field);
      } else {
        names.push_back(csv_text(field));
      }
    }
    while (names.size() > found_.width && names.back().empty()) names.pop_back();
    if (names.size() + 1 == found_.width) names.insert(names.begin(), "");  // R names no column of row names.
    const bool fits =
        names.size() == found_.width && 2 * static_cast<size_t>(std::ranges::count(names, "")) <= found_.width;
    return fits ? names : std::vector<std::string>();
  }

  // The first line of the table's width. But a title fits a narrow table by chance, so there the names must tell.
  void find_header(std::span<const std::string> start) {
    const auto names_an_axis = [](const std::string& name) {
      return is_frequency_name(name) || is_position_name(name);
    };
    int best = 0;
    names_.resize(found_.width);
    for (const std::string_view line : start.first(found_.first_line)) {
      std::vector<std::string> names = names_in_line(line);
      int merit = names.empty() ? 0 : 1;
      if (names.size() < kMinCells)
        merit += (std::ranges::any_of(names, names_an_axis) ? 1 : 0) + (column_pairs(names).empty() ? 0 : 2);
      if (merit > std::exchange(best, std::max(best, merit))) {
        names_ = std::move(names);
      } else if (best > 1 && std::ranges::any_of(names, [](const std::string& name) {
                   return hertz_in(name) > 0 && is_frequency_name(name);
                 })) {
        for (size_t i = 0; i < names.size(); ++i) names_[i] += ' ' + names[i];  // A line of units.
      }
    }
    within("the header", [&] { std::ranges::for_each(names_, require_utf8); });
  }

  template <class Test>
  size_t count_in(size_t column, const Test& test) const {
    return static_cast<size_t>(
        std::ranges::count_if(rows_, [&](const Fields& row) { return column < row.size() && test(row[column]); }));
  }

  // One stray word is a mistake in a column of numbers, which reading it will report.
  bool is_text_column(size_t column) const {
    const size_t words =
        count_in(column, [&](std::string_view field) { return !dialect_.number(field) && !is_missing_field(field); });
    if (words >= std::min<size_t>(2, rows_.size()) && 20 * words > rows_.size()) return true;
    return count_in(column, [](std::string_view field) { return !field.empty(); }) == 0;
  }

  // As pandas and R write it: the first column, with no name in a header that has names.
  bool is_index_column(size_t column) const {
    return column == 0 && found_.width > 1 && !names_[1].empty() && (names_[0].empty() || names_[0] == "Unnamed: 0");
  }

  // The columns are named like pulse7, or the first is an axis of range.
  bool suggests_profiles_in_columns() const {
    static const Pattern profile("(?i)(pulse|profile|sweep|scan|frame|chirp|shot)[ _-]?[0-9]+");
    static const Pattern axis("(?i)(range|dist|freq|bin|cell)[^0-9]*");
    if (profile.matches_all_of(names_.back())) return true;
    std::vector<float> start;
    for (const Fields& row : std::span(rows_).first(std::min(rows_.size(), kMinCells)))
      start.push_back(static_cast<float>(dialect_.number(row[0]).value_or(NAN).real()));
    return axis.matches_all_of(names_[0]) && is_evenly_spaced(start);
  }

  void add_matrix(const std::string& name, const std::vector<size_t>& columns, std::vector<size_t> imaginary = {},
                  size_t channels = 1) {
    const auto is_complex = [&](std::string_view field) {
      return (field.ends_with('i') || field.ends_with('j') || field.ends_with('I') || field.ends_with(')')) &&
             dialect_.number(field);
    };
    const bool complex = !imaginary.empty() ||
                         std::ranges::any_of(columns, [&](size_t column) { return count_in(column, is_complex) > 0; });
    const Shape shape =
        channels > 1 ? Shape{count_, channels, columns.size() / channels} : Shape{count_, columns.size()};
    taken_.insert(columns.begin(), columns.end());
    taken_.insert(imaginary.begin(), imaginary.end());
    found_.fields.push_back(
        {{name, shape, complex ? Kind::complex : Kind::real, "", true}, columns, std::move(imaginary)});
  }

  // Each long series of names is a channel, a part of the complex values, or one of the monopulse arrays.
  bool add_series(const std::vector<size_t>& numeric, bool only_distinct = false) {
    std::vector<std::pair<std::string, std::vector<size_t>>> series;
    std::map<std::string, size_t> places;
    std::vector<double> numbers(found_.width);
    for (const size_t column : numeric) {
      const std::optional<Numbered> name = series_of(names_[column]);
      if (!name) continue;
      if (places.try_emplace(name->stem, series.size()).second) series.push_back({name->stem, {}});
      series[places[name->stem]].second.push_back(column);
      numbers[column] = name->number;
    }
    // The numbers give the order of the cells, unless some repeat: sorted as text, c10 comes before c2.
    for (auto& [stem, columns] : series) {
      const std::vector<double> own = gather(numbers, columns);
      if (std::isnan(std::reduce(own.begin(), own.end())) || std::set(own.begin(), own.end()).size() < own.size())
        continue;
      std::ranges::sort(columns, {}, [&](size_t column) { return numbers[column]; });
    }
    std::erase_if(series, [&](const auto& one) {
      const std::vector<std::string> names = gather(names_, one.second);
      return names.size() < kMinCells || (only_distinct && std::set(names.begin(), names.end()).size() < kMinCells);
    });
    const bool has_parts = std::ranges::any_of(series, [](const auto& one) { return is_imaginary_name(one.first); }) &&
                           std::ranges::any_of(series, [](const auto& one) { return is_real_name(one.first); });
    std::vector<size_t> real;
    std::vector<size_t> imaginary;
    size_t channels = 0;
    for (const auto& [stem, columns] : series) {
      require(columns.size() == series[0].second.size(), "it has {} columns named like {}, and {} named like {}",
              series[0].second.size(), names_[series[0].second[0]], columns.size(), names_[columns[0]]);
      if (stem == "sum_" || stem == "diff_" || stem == "angle_" || (is_phase_name(stem) && series.size() > 1)) {
        add_matrix(stem.substr(0, stem.find('_')), columns);
        continue;
      }
      const bool is_imaginary = has_parts && is_imaginary_name(stem);
      std::ranges::copy(columns, std::back_inserter(is_imaginary ? imaginary : real));
      channels += is_imaginary ? 0 : 1;
    }
    require(imaginary.empty() || imaginary.size() == real.size(),
            "it has {} columns of real parts and {} of imaginary parts", real.size(), imaginary.size());
    if (!real.empty()) add_matrix("X", real, imaginary, channels);
    return !series.empty();
  }

  // With no series of names, the cells are the longest run of numeric columns. A narrow table has its profiles in
  // columns.
  void add_unnumbered(const std::vector<size_t>& numeric) {
    static const Pattern side("y|labels?|class(es)?|targets?|groups?|recordings?|cell_m|range_m|slope|noise_power");
    std::vector<size_t> cells = numeric;
    std::erase_if(cells, [&](size_t column) {
      return side.matches_all_of(lower_case(names_[column])) ||
             (is_phase_name(names_[column]) && numeric.size() < kMinCells);
    });
    require(!cells.empty(), "it holds no column of numbers but {}", listed(gather(names_, numeric)));
    // A column that is empty, or holds text, between columns of cells is reported when it is read.
    std::vector<size_t> run;
    for (size_t column = cells.front(); column <= cells.back(); ++column) {
      const bool between_cells = column >= cells[std::min<size_t>(4, cells.size() - 1)] && column + 4 < cells.back();
      if (std::ranges::binary_search(cells, column) || (between_cells && names_[column].empty())) run.push_back(column);
      if (!between_cells && is_text_column(column) && column < cells.back() / 2 && names_[column].empty()) run.clear();
    }
    add_matrix("cells", run);
  }

  // Named columns of zeros and ones, with a single one in each row.
  std::vector<size_t> one_hot_columns(const std::vector<size_t>& side) const {
    std::vector<size_t> columns = side;
    std::erase_if(columns, [&](size_t column) {
      return count_in(column, [&](std::string_view field) {
               return dialect_.number(field) == 0.0 || dialect_.number(field) == 1.0;
             }) < rows_.size();
    });
    const bool single = std::ranges::all_of(rows_, [&](const Fields& row) {
      return std::ranges::count_if(columns, [&](size_t column) { return dialect_.number(row[column]) == 1.0; }) == 1;
    });
    return single && columns.size() >= 2 ? columns : std::vector<size_t>();
  }

  void add_side_columns() {
    std::vector<size_t> side = all_rows(found_.width);
    std::erase_if(side, [&](size_t column) {
      return taken_.contains(column) || (is_index_column(column) && !is_text_column(column)) ||
             count_in(column, [](std::string_view field) { return !field.empty(); }) + names_[column].size() == 0;
    });
    const auto add = [&](std::string name, const std::vector<size_t>& columns, std::vector<std::string> classes = {}) {
      const auto same_name = [&](const CsvField& field) { return field.variable.name == name; };
      if (name.empty() || std::ranges::any_of(found_.fields, same_name))
        name += fmt::format("column_{}", columns[0] + 1);
      const bool leads = columns[0] == side.front() && columns[0] < *taken_.begin();
      const bool trails = columns.back() == side.back() && columns[0] > *taken_.rbegin();
      found_.fields.push_back({{.name = name,
                                .shape = {count_},
                                .kind = Kind::text,
                                .streams = true,
                                .is_table_column = true,
                                .is_first_column = leads,
                                .is_last_column = trails},
                               columns,
                               {},
                               std::move(classes)});
    };
    const std::vector<size_t> one_hot = one_hot_columns(side);
    if (!one_hot.empty()) add("class", one_hot, gather(names_, one_hot));
    for (const size_t column : side) {
      if (std::ranges::binary_search(one_hot, column)) continue;
      add(names_[column].empty() && side.size() == 1 ? "label" : names_[column], {column});
    }
  }

  const CsvDialect& dialect_;
  std::vector<Fields> rows_;
  Fields last_usual_;  // The last line of the usual width.
  std::vector<std::string> names_;
  size_t count_ = 0;
  std::set<size_t> taken_;
  CsvColumns found_;
};

}  // namespace

CsvColumns find_columns(const CsvDialect& dialect, std::span<const std::string> start,
                        std::span<const std::string> spread, size_t lines) {
  return Survey(dialect, start, spread, lines).run();
}

}  // namespace hrrp
