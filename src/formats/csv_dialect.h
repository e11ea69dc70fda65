#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "archive/array.h"

namespace hrrp {

/// How a table of text separates its fields and spells its numbers.
struct CsvDialect {
  char separator = ',';  ///< A space stands for any run of blanks.
  char decimal_mark = '.';

  /// The dialect under which the lines hold the most numbers. Throws where a comma could mean two things.
  static CsvDialect of(std::span<const std::string> lines);

  /// The fields without their blanks and quotes. A doubled quote stays doubled until `csv_text`.
  void split(std::string_view line, std::vector<std::string_view>& fields) const;
  std::vector<std::string_view> split(std::string_view line) const;

  /// A real number, or a complex one such as 3+4i or (3+4j).
  std::optional<std::complex<double>> number(std::string_view field) const;
  /// The text of a field, with a point in any number.
  std::string text(std::string_view field) const;
  /// Takes a plain real number and its separator off the front of `line`, if that is what comes next.
  bool take_plain_number(std::string_view& line, float& value) const;
  /// Takes any field and its separator off the front. After the last field, `line` is null.
  std::string_view take_field(std::string_view& line) const;
};

/// Whether the field is empty or says that there is no value, as NA does.
bool is_missing_field(std::string_view field);
/// The same for a field of text in its line, unless it is quoted. Fewer spellings count, since None may be a class.
bool is_missing_text(std::string_view field, std::string_view line);
/// Whether it starts with "# ", "% ", "!" or "//".
bool is_comment_line(std::string_view line);
/// Whether it is a comment or the END with which instruments close a table.
bool is_closing_line(std::string_view line);
/// Whether the line holds nothing but blanks, separators and quotes.
bool is_blank_line(std::string_view line);

/// The text of a field. Undoes `csv_field`.
std::string csv_text(std::string_view field);
/// Quotes the text where it must be. One that a spreadsheet would run as a formula gets an apostrophe in front.
std::string csv_field(std::string_view text, char separator = ',');

}  // namespace hrrp
