#include "report/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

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
  const auto padded = [&](std::size_t column, const std::string& entry) {
    const std::string padding(widths[column] - display_width(entry), ' ');
    return sides[column] == 'r' ? padding + printable(entry) : printable(entry) + padding;
  };
  std::string text = "  " + line_of(header, "  ", "\n", padded);
  for (const std::vector<std::string>& row : rows) text += "  " + line_of(row, "  ", "\n", padded);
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
  const auto in = [&](std::string_view tag) {
    return [&, tag](std::size_t column, const std::string& entry) {
      return fmt::format("<{0} class=\"{1}\">{2}</{0}>", tag, sides[column], escape_xml(entry));
    };
  };
  std::string text = fmt::format("<table><caption>{}</caption>\n<tr>{}", escape_xml(caption),
                                 line_of(header, "", "</tr>\n", in("th")));
  for (const std::vector<std::string>& row : rows) text += "<tr>" + line_of(row, "", "</tr>\n", in("td"));
  return text + "</table>\n";
}

std::string Table::latex() const {
  const auto field = [](std::size_t, const std::string& entry) { return escape_latex(entry); };
  std::string text = fmt::format("\\begin{{tabular}}{{{}}}\n\\toprule\n{}\\midrule\n", fmt::join(alignments(*this), ""),
                                 line_of(header, " & ", " \\\\\n", field));
  for (const std::vector<std::string>& row : rows) text += line_of(row, " & ", " \\\\\n", field);
  return text + "\\bottomrule\n\\end{tabular}\n";
}

std::string percent(double share) {
  return std::isnan(share) ? std::string(kDash) : fmt::format("{:.1f}%", 100 * share);
}

std::string fixed(double value, int decimals) {
  return std::isnan(value) ? std::string(kDash) : fmt::format("{:.{}f}", value, decimals);
}

}  // namespace hrrp::report
