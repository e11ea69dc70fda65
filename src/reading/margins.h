// Columns at the edges of a matrix that are not range cells.
#pragma once

#include <string>
#include <string_view>

#include "core/matrix.h"

namespace hrrp {

/// A row is: row number, label or one-hot values, cells, label. Each of the others may be absent.
struct Margins {
  bool row_numbers = false;
  bool first = false;
  size_t one_hot = 0;
  bool last = false;

  /// From first, last or one-hot:N; no margins for any other text.
  static Margins parse(std::string_view labels);

  bool has_labels() const { return first || last || one_hot > 0; }
  size_t leading() const { return (row_numbers ? 1 : 0) + (first ? 1 : 0) + one_hot; }
  size_t total() const { return leading() + (last ? 1 : 0); }
  /// "the first column".
  std::string describe_labels() const;
  /// The canonical label of a row. One-hot classes are numbered from 0.
  std::string label_of(std::span<const float> row) const;
  /// Throws if the column of labels looks like a range cell in these rows.
  void require_labels_in(ConstView sample) const;
};

/// Whether the first column is too large for a float to hold its units, and dwarfs the next.
bool starts_with_timestamps(ConstView sample);

/// Finds labels and one-hot values in a sample of the rows, after any row numbers. Labels are whole numbers, and far
/// fewer different ones than the cells beside them have.
Margins find_margins(ConstView sample, bool row_numbers);

}  // namespace hrrp
