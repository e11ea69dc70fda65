#pragma once

#include <vector>

#include "core/monitor.h"
#include "data/dataset.h"

namespace hrrp {

/// Recognises exact copies of a data set's rows without holding the rows. It keeps only the lowest few thousand of
/// their hashes, and the rows of other data that hash as low are a fair sample of it.
struct RowHashes {
  static RowHashes of(const Dataset& data);

  /// About how many of these rows are copies.
  size_t copies_in(const Dataset& other) const;

  std::vector<double> lowest;  ///< Rising, and short enough for a double to hold exactly.
};

/// Warns, and returns true, if more than a stray few of a test's rows are copies of training rows.
bool warn_of_copies(size_t copies, size_t rows, Monitor& monitor);

}  // namespace hrrp
