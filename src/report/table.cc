#include "report/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "formats/csv_dialect.h"
#include "report/escape.h"

namespace hrrp::report {
namespace {

constexpr std::string_view kDash = "–";

// `entry(column, text)` for each entry, with `separator` between and `end` after.
template <class Entry>
std::string line_of(const std::vector<std::string>& row, std::string_view separator, std::string_view end,
                    const Entry& entry) {
  std::string line;
  for (std::size_t column = 0; column < row.size(); ++column)
    line.append(column > 0 ? separator : "").append(entry(column, row[column]));
  return line.erase(line.find_last_not_of(' ') + 1).append(end);
}

std::vector<char> alignments(const Table& table) {
  std::vector<char> sides;
  for (std::size_t column = 0; column < table.header.size(); ++column)
    sides.push_back(table.is_numeric(column) ? 'r' : 'l');
  return sides;
}

// Tells the best entries. Where all of a column's numbers are the same, none is.
class BestEntries {
 public:
  explicit BestEntries(const Table& table) : best_(table.header.size(), NAN) {
    for (std::size_t column = 0; column < table.better.size(); ++column) {
      double low = NAN;
      double high = NAN;
      for (const std::vector<std::string>& row : table.rows) {
        low = std::fmin(low, number_in(row[column]));
        high = std::fmax(high, number_in(row[column]));
      }
      if (low < high && table.better[column] != Better::neither)
        best_[column] = table.better[column] == Better::higher ? high : low;
    }
  }

  bool any_in(std::size_t column) const { return !std::isnan(best_[column]); }
  bool has(std::size_t column, std::string_view entry) const {
    return any_in(column) && number_in(entry) == best_[column];
  }

 private:
  static double number_in(std::string_view entry) {
    return parse_number(entry.substr(0, entry.find_first_of(" %"))).value_or(NAN);
  }

  std::vector<double> best_;
};

}  // namespace

bool Table::is_numeric(std::size_t column) const {
  return column > 0 && std::ranges::all_of(rows, [&](const std::vector<std::string>& row) {
           return row[column].empty() || row[column] == kDash ||
                  std::string_view("-0123456789").find(row[column][0]) != std::string_view::npos;
         });
}

std::string Table::text() const {
  const std::vector<char> sides = alignments(*this);
  std::vector<std::size_t> widths;
  for (std::size_t column = 0; column < header.size(); ++column) {
    widths.push_back(display_width(header[column]));
    for (const std::vector<std::string>& row : rows)
      widths.back() = std::max(widths.back(), display_width(row[column]));
  }
  const BestEntries best(*this);
  const auto padded = [&](std::size_t column, const std::string& entry) {
    const std::string padding(widths[column] - display_width(entry), ' ');
    return sides[column] == 'r' ? padding + printable(entry) : printable(entry) + padding;
  };
  const auto starred = [&](bool is_body) {
    return [&, is_body](std::size_t column, const std::string& entry) {
      return padded(column, entry) + (is_body && best.has(column, entry) ? "*" : best.any_in(column) ? " " : "");
    };
  };
  std::string text = "  " + line_of(header, "  ", "\n", starred(false));
  for (const std::vector<std::string>& row : rows) text += "  " + line_of(row, "  ", "\n", starred(true));
  return text;
}

std::string Table::csv() const {
  const auto field = [](std::size_t, const std::string& entry) { return entry == kDash ? "" : csv_field(entry); };
  std::string text = line_of(header, ",", "\n", field);
  for (const std::vector<std::string>& row : rows) text += line_of(row, ",", "\n", field);
  return text;
}

std::string Table::html() const {
  const std::vector<char> sides = alignments(*this);
  const BestEntries best(*this);
  const auto title = [&](std::size_t column, const std::string& entry) {
    return fmt::format("<th class=\"{}\">{}</th>", sides[column], escape_xml(entry));
  };
  const auto field = [&](std::size_t column, const std::string& entry) {
    return fmt::format("<td class=\"{}\">{}</td>", sides[column],
                       best.has(column, entry) ? "<strong>" + escape_xml(entry) + "</strong>" : escape_xml(entry));
  };
  std::string text =
      fmt::format("<table><caption>{}</caption>\n<tr>{}", escape_xml(caption), line_of(header, "", "</tr>\n", title));
  for (const std::vector<std::string>& row : rows) text += "<tr>" + line_of(row, "", "</tr>\n", field);
  return text + "</table>\n";
}

std::string Table::latex() const {
  const BestEntries best(*this);
  const auto title = [](std::size_t, const std::string& entry) { return escape_latex(entry); };
  const auto field = [&](std::size_t column, const std::string& entry) {
    return best.has(column, entry) ? "\\textbf{" + escape_latex(entry) + '}' : escape_latex(entry);
  };
  std::string text = fmt::format("\\begin{{tabular}}{{{}}}\n\\toprule\n{}\\midrule\n", fmt::join(alignments(*this), ""),
                                 line_of(header, " & ", " \\\\\n", title));
  for (const std::vector<std::string>& row : rows) text += line_of(row, " & ", " \\\\\n", field);
  return text + "\\bottomrule\n\\end{tabular}\n";
}

std::string percent(double share) {
  return std::isnan(share) ? std::string(kDash) : fmt::format("{:.1f}%", 100 * share);
}

std::string fixed(double value, int decimals) {
  return std::isnan(value) ? std::string(kDash) : fmt::format("{:.{}f}", value, decimals);
}

std::string listed_in_order(std::vector<std::string> names, std::size_t most) {
  std::ranges::sort(names, natural_less);
  return listed(names, most);
}

}  // namespace hrrp::report
