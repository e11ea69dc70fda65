// Choosing rows.
#pragma once

#include <string>
#include <vector>

#include "core/monitor.h"
#include "data/dataset.h"

namespace hrrp {

/// The rows that meet every condition. A condition is NAME=VALUES or NAME!=VALUES, where the name is a column, y,
/// group or row, and the values are a list of names, numbers and ranges with both ends included: view=1,8..10.
std::vector<size_t> rows_where(const Dataset& data, const std::vector<std::string>& conditions);

/// All rows, or `most` of them: small classes stay whole, and large ones are thinned evenly to one size.
std::vector<size_t> thinned_rows(const Labels& labels, std::optional<size_t> most);

/// Which classes to train on: those listed as known, or all but those listed as unknown.
struct ClassChoice {
  std::vector<std::string> known;
  std::vector<std::string> unknown;

  /// For each class of `labels`, whether it is known. Throws if a listed class is not there.
  std::vector<bool> known_among(const Labels& labels) const;
};

/// Leaves the rows to train on: valid, labelled and of a known class. Warns of what it drops and of doubtful
/// classes, and throws unless two or more classes with usable names remain.
void keep_training_rows(Dataset& data, const ClassChoice& classes, Monitor& monitor);

}  // namespace hrrp
