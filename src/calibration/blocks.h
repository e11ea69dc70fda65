// Neighbouring profiles of a recording are near copies. A row that is held out alone therefore looks more familiar
// than any row of a new recording will, and a threshold set that way rejects far too many known profiles.
// So rows are held out in blocks of similar ones.
#pragma once

#include <vector>

#include "core/random.h"
#include "data/dataset.h"

namespace hrrp {

/// Blocks come from the profiles' likeness alone, so they do not depend on files, and need no time order.
///
/// A class's block size is the number of neighbours that a row has within a fixed part of the way from its nearest
/// neighbour to a random row of its class. Rows are joined, closest pairs first, up to that size or `most_rows`.
///
/// `classes` has the rows of each class that is to be cut into blocks. The result has each row's block, numbered by its
/// first row.
std::vector<size_t> find_blocks(const Dataset& data, const std::vector<std::vector<size_t>>& classes, size_t most_rows);

/// Consecutive numbers for the given codes, in order of first appearance.
std::vector<size_t> renumbered(std::span<const size_t> codes);

}  // namespace hrrp
