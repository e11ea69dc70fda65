#pragma once

#include "calibration/blocks.h"
#include "core/random.h"

namespace hrrp {

/// Which training rows are held out together, and in which fold.
///
/// A class with several recordings is held out by whole recordings, since that is what a new one will be like. Any
/// other class is held out in blocks of similar rows. So are passes through many aspects: a fold of whole passes would
/// lack aspects that the model has.
struct HoldOut {
  /// With several folds, every row is held out once. A single one is a fifth of the rows, and less of a very large set.
  HoldOut(const Dataset& data, size_t fold_count, Random random);
  HoldOut() = default;

  size_t folds = 1;
  std::vector<size_t> blocks;   ///< Of each row: its recording or its block.
  std::vector<size_t> fold_of;  ///< Of each row. One that is never held out has `folds` or more.
  bool by_recordings = false;   ///< For at least half of the classes.
  bool has_blocks = false;      ///< For any class.

  std::vector<size_t> blocks_of(std::span<const size_t> rows) const { return gather(blocks, rows); }
  /// A recording may hold several classes. This has a number for each class's part of it.
  std::vector<size_t> class_blocks_of(std::span<const size_t> rows, const Labels& labels) const;
  std::vector<size_t> held_rows(size_t fold) const;
  std::vector<size_t> training_rows(size_t fold) const;
  HoldOut select(std::span<const size_t> rows) const;
  /// Adds the rows of another, whose blocks stay apart from these.
  void append(const HoldOut& more);
};

/// A number for each pair of class and recording, or of class and file where there are no recordings.
std::vector<size_t> recordings_by_class(const Dataset& data);

}  // namespace hrrp
