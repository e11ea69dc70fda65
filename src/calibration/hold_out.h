#pragma once

#include <string>
#include <vector>

#include "calibration/blocks.h"

namespace hrrp {

/// Which blocks of the training data each network is kept from, so that they can calibrate it.
class HoldOut {
 public:
  /// Several networks hold out one fold each, and so every row. A single one holds out a fifth of the rows, and a
  /// smaller share of a very large set.
  HoldOut(const Dataset& data, size_t networks, Random random);

  const Blocks& blocks() const { return blocks_; }
  std::vector<size_t> blocks_of(std::span<const size_t> rows) const { return gather(blocks_.of_row, rows); }
  std::vector<size_t> held_rows(size_t network) const;
  std::vector<size_t> training_rows(size_t network) const;

 private:
  Blocks blocks_;
  std::vector<size_t> folds_;
};

/// A number for each pair of class and recording, or of class and file where there are no recordings.
std::vector<size_t> recordings_by_class(const Dataset& data);

}  // namespace hrrp
