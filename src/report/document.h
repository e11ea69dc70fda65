#pragma once

#include <string>
#include <variant>
#include <vector>

#include "core/output_file.h"
#include "report/figure.h"
#include "report/table.h"

namespace hrrp::report {

struct Heading {
  std::string text;
};

/// A result, for the terminal and for a page. A string is a paragraph.
struct Document {
  using Block = std::variant<Heading, std::string, Table, Chart, Panels, HeatMap>;

  std::string title;
  std::string answer;  ///< The result in a sentence.
  std::vector<Block> blocks;
  std::string preface;                ///< What the answer rests on. A terminal shows it first, and a page second.
  std::vector<std::string> warnings;  ///< Only for the page: a terminal has had them.
  std::string command;                ///< That repeats the work, quoted for a shell.
  /// Names and values, such as its files and options. The page begins with them, the version and the command.
  std::vector<std::pair<std::string, std::string>> origin;

  void add(Block block) { blocks.push_back(std::move(block)); }
  /// Adds the other's title as a heading, and all that follows it, with `prefix` before the names of its files.
  void append(const Document& other, const std::string& prefix);

  /// Without the figures.
  std::string text() const;
  /// One page that needs no other file, no script and no network. Long tables go to its end, after the figures.
  std::string html() const;
  /// Writes the page. Beside report.html, report-files/ gets each figure as SVG and CSV, and each table as CSV and
  /// LaTeX.
  void write(const Path& page) const;
};

}  // namespace hrrp::report
