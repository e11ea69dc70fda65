#pragma once

#include <span>
#include <string>
#include <vector>

#include "archive/archive.h"
#include "formats/csv_dialect.h"

// What the columns of a table are, judged by its header and a sample of its lines.

namespace hrrp {

/// One variable of a table: a matrix of cells, or a column beside it.
struct CsvField {
  Variable variable;
  std::vector<size_t> columns;
  std::vector<size_t> imaginary_columns;   ///< Where the two parts of a value have a column each.
  std::vector<std::string> one_hot_names;  ///< The class that each column stands for.
};

struct CsvColumns {
  size_t width = 0;
  size_t first_line = 0;  ///< Titles and the header come before it.
  std::vector<std::string> names;
  bool is_point_table = false;  ///< If so, it has no fields.
  std::vector<CsvField> fields;
  /// The header, where it gives the class of each column.
  std::vector<std::string> column_labels;
};

/// `start` has the first lines of the table, `spread` lines from all over the rest, and there are `lines` in all.
CsvColumns find_columns(const CsvDialect& dialect, std::span<const std::string> start,
                        std::span<const std::string> spread, size_t lines);

}  // namespace hrrp
