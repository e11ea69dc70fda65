// Choosing rows.
#pragma once

#include <string>
#include <vector>

#include "core/monitor.h"
#include "data/dataset.h"

namespace hrrp {

/// A condition is NAME=VALUES or NAME!=VALUES, where the name is a column, y, group or row, and the values are a list
/// of names, numbers and ranges with both ends included: view=1,8..10.
class RowFilter {
 public:
  explicit RowFilter(const std::vector<std::string>& conditions);

  /// The rows that meet every condition. The data may come in pieces.
  std::vector<size_t> rows_of(const Dataset& data);
  /// Throws if a condition names a value that no row so far has had, since it is probably misspelt.
  void require_values_seen() const;

 private:
  struct Value {
    std::string name;
    std::optional<std::pair<double, double>> range;
    bool seen = false;
  };
  struct Condition {
    std::string name;
    bool negated = false;
    std::vector<Value> values;
    Labels examples;  // Of the values that the rows have.

    bool matches(const std::string& value, bool is_number);
  };

  std::vector<Condition> conditions_;
};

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
/// classes, and throws unless there is a class and all have usable names.
void keep_training_rows(Dataset& data, const ClassChoice& classes, Monitor& monitor);

}  // namespace hrrp
