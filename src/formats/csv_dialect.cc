#include "formats/csv_dialect.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"

namespace hrrp {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

template <class T>
bool take_real(std::string_view& text, char decimal_mark, T& value) {
  const char* first = text.data() + (text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  const auto [end, error] =
      fast_float::from_chars_advanced(first, text.data() + text.size(), value,
                                      fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  if (error == std::errc::invalid_argument) return false;
  text.remove_prefix(static_cast<size_t>(end - text.data()));
  return true;
}

void skip_blanks(std::string_view& text, char separator) {
  while (!text.empty() && (text[0] == ' ' || (text[0] == '\t' && separator != '\t'))) text.remove_prefix(1);
}

bool is_imaginary_unit(std::string_view text) { return text == "i" || text == "j" || text == "I" || text == "*i"; }

bool looks_like_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  if (text.empty() || std::string_view("=+-@\t\r").find(text[0]) == kNowhere) return false;
  const std::optional<double> number = parse_number(text);
  return !number || !std::isfinite(*number);
}

size_t count_numbers(const CsvDialect& dialect, std::span<const std::string> lines) {
  size_t count = 0;
  for (const std::string& line : lines) {
    for (const std::string_view field : dialect.split(line)) count += dialect.number(field) ? 1 : 0;
  }
  return count;
}

// 1,250 is a decimal or a thousand, and lines such as 0,25 are one decimal or two whole numbers.
void require_unambiguous(const CsvDialect& dialect, std::span<const std::string> lines) {
  const auto is_digits = [](std::string_view text) {
    return !text.empty() && text.find_first_not_of("-0123456789") == kNowhere;
  };
  std::string_view grouped;
  bool could_be_thousands = dialect.decimal_mark == ',';
  bool has_plain = false;
  bool could_be_one_column = dialect.separator == ',' && lines.size() > 2;
  double previous = -HUGE_VAL;
  bool rises = true;
  for (const std::string& line : lines) {
    const std::vector<std::string_view> fields = dialect.split(line);
    if (fields.size() > 1 || dialect.number(fields[0])) {
      could_be_one_column = could_be_one_column && fields.size() <= 2 && std::ranges::all_of(fields, is_digits);
      const double first = parse_number(fields[0]).value_or(previous);
      rises = first > std::exchange(previous, first) && rises;
    }
    for (const std::string_view field : fields) {
      if (!could_be_thousands || !dialect.number(field)) continue;
      const size_t comma = field.find(',');
      has_plain = has_plain || (comma == kNowhere && field.size() == 3);
      if (comma == kNowhere) continue;
      could_be_thousands = field.size() == comma + 4 && !field.starts_with("0,") && !field.starts_with("-0,");
      grouped = field;
    }
  }
  require(!could_be_thousands || !has_plain || grouped.empty(),
          "the comma in {} may mark decimals or thousands; save the numbers without a thousands separator", grouped);
  require(!could_be_one_column || rises,
          "lines such as {} may be one number with a decimal comma, or two numbers; save the file with decimal points",
          lines.back());
}

}  // namespace

CsvDialect CsvDialect::of(std::span<const std::string> lines) {
  CsvDialect best;
  size_t most = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    for (const char decimal_mark : {'.', ','}) {
      const size_t count = count_numbers({separator, decimal_mark}, lines);
      if (count > most) best = {separator, decimal_mark};
      most = std::max(most, count);
    }
  }
  require_unambiguous(best, lines);
  return best;
}

std::string_view CsvDialect::take_field(std::string_view& line) const {
  skip_blanks(line, separator);
  size_t closed = 0;
  if (line.starts_with('"')) {
    while ((closed = line.find('"', closed + 1)) != kNowhere && line.substr(closed + 1).starts_with('"')) ++closed;
    if (closed == kNowhere) closed = 0;
  }
  const size_t end = separator == ' ' ? line.find_first_of(" \t", closed) : line.find(separator, closed);
  std::string_view field = trim(line.substr(0, end));
  if (closed > 0 && field.size() == closed + 1) field = trim(field.substr(1, closed - 1));
  line = end == kNowhere ? std::string_view() : line.substr(end + 1);
  return field;
}

bool CsvDialect::take_plain_number(std::string_view& line, float& value) const {
  std::string_view rest = line;
  skip_blanks(rest, separator);
  if (separator == decimal_mark || !take_real(rest, decimal_mark, value)) return false;
  if (std::isinf(value) || (!rest.empty() && rest[0] != separator)) return false;
  line = rest.empty() ? std::string_view() : rest.substr(1);
  return true;
}

void CsvDialect::split(std::string_view line, std::vector<std::string_view>& fields) const {
  fields.clear();
  if (separator == ' ') line = trim(line);
  do {
    fields.push_back(take_field(line));
  } while (line.data() != nullptr);
}

std::vector<std::string_view> CsvDialect::split(std::string_view line) const {
  std::vector<std::string_view> fields;
  split(line, fields);
  return fields;
}

std::optional<std::complex<double>> CsvDialect::number(std::string_view field) const {
  if (field.starts_with('(') && field.ends_with(')')) {
    field = field.substr(1, field.size() - 2);
    if (!field.ends_with('j')) return std::nullopt;  // An accountant's negative number.
  }
  double first = 0;
  if (!take_real(field, decimal_mark, first)) return std::nullopt;
  if (field.empty()) return first;
  if (is_imaginary_unit(field)) return std::complex(0.0, first);
  skip_blanks(field, ' ');
  if (!field.starts_with('+') && !field.starts_with('-')) return std::nullopt;
  const double sign = field[0] == '-' ? -1 : 1;
  field.remove_prefix(1);
  skip_blanks(field, ' ');
  double second = 0;
  if (!take_real(field, decimal_mark, second) || !is_imaginary_unit(field)) return std::nullopt;
  return std::complex(first, sign * second);
}

std::string CsvDialect::text(std::string_view field) const {
  std::string text = csv_text(field);
  if (decimal_mark == ',' && number(field)) std::ranges::replace(text, ',', '.');
  return text;
}

bool is_missing_text(std::string_view field, std::string_view line) {
  return (field == "NA" || field == "N/A" || field == "#N/A" || field == "NULL") &&
         !line.substr(0, static_cast<size_t>(field.data() - line.data())).ends_with('"');
}

bool is_comment_line(std::string_view line) {
  return line.starts_with("# ") || line.starts_with("% ") || line.starts_with('!') || line.starts_with("//");
}

bool is_closing_line(std::string_view line) {
  const std::string words = lower_case(trim(line.substr(0, line.find_first_of(",;|"))).substr(0, 5));
  const bool has_no_numbers = line.find_first_of(",;|\t") == kNowhere || line.find_first_of("0123456789") == kNowhere;
  return has_no_numbers && (is_comment_line(line) || words == "end" || words == "[end]" || words.starts_with("end_") ||
                            words.starts_with("end "));
}

bool is_missing_field(std::string_view field) {
  constexpr std::array<std::string_view, 7> kSpellings{"", "na", "n/a", "#n/a", "null", "none", "-"};
  return field.size() <= 4 && std::ranges::count(kSpellings, lower_case(field)) > 0;
}

bool is_blank_line(std::string_view line) { return line.find_first_not_of(" \t\r,;|\"\x1a") == kNowhere; }

std::string csv_text(std::string_view field) {
  if (field.starts_with('\'') && looks_like_formula(field)) field.remove_prefix(1);
  std::string text;
  for (size_t i = 0; i < field.size(); ++i) {
    text += field[i];
    if (field.substr(i).starts_with("\"\"")) ++i;
  }
  return text;
}

std::string csv_field(std::string_view text, char separator) {
  const std::string_view guard = looks_like_formula(text) ? "'" : "";
  // A spreadsheet may take a semicolon for the separator, whatever ours is.
  if (text.find_first_of("\"\r\n\t;") == kNowhere && text.find(separator) == kNowhere && !is_missing_text(text, text))
    return std::string(guard).append(text);
  std::string field = fmt::format("\"{}", guard);
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

}  // namespace hrrp
