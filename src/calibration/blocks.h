// Neighbouring profiles of a recording are near copies. A row that is held out alone therefore looks more familiar
// than any row of a new recording will, and a threshold set that way rejects far too many known profiles.
// So rows are held out in blocks of similar ones.
#pragma once

#include <vector>

#include "core/random.h"
#include "data/dataset.h"

namespace hrrp {

struct Blocks {
  std::vector<size_t> of_row;  ///< Each block is numbered by its first row, and lies within one class.

  /// The fold of each row. A class's blocks are dealt out evenly, starting with fold 0. A class of one block cannot
  /// be held out, and gets the fold number `folds`.
  std::vector<size_t> deal(const Labels& labels, size_t folds, Random random) const;
};

/// Blocks come from the profiles' likeness alone, so they do not depend on files, and need no time order.
///
/// A class's block size is the number of neighbours that a row has within a fixed part of the way from its nearest
/// neighbour to a random row of its class. Rows are joined, closest pairs first, up to that size. A recording that is
/// about that short, or that changes less than that distance, stays whole.
Blocks find_blocks(const Dataset& data);

/// Consecutive numbers for the given codes, in order of first appearance.
std::vector<size_t> renumbered(std::span<const size_t> codes);

}  // namespace hrrp
