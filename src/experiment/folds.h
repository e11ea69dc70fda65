// Ways to hold out whole recordings. `recordings` numbers each row's; rows with no label are in no fold.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/random.h"
#include "data/labels.h"

namespace hrrp {

inline constexpr size_t kNoFold = Labels::kMissing;

/// Fold 0 for the rows of three tenths of each class's recordings: at least one, and never all. Classes that share
/// their recordings, as those of one session do, set aside the same ones.
std::vector<size_t> set_aside(const Labels& labels, std::span<const size_t> recordings, Random random);

/// The fold of each row. In random order, each recording goes to the fold that has the least of its classes.
std::vector<size_t> deal_recordings(const Labels& labels, std::span<const size_t> recordings, size_t folds,
                                    Random random);

/// Recordings are often named by their paths. This takes off the folders that all of them start with.
std::vector<std::string> without_shared_folder(std::vector<std::string> names);

}  // namespace hrrp
