#pragma once

#include <string>
#include <vector>

#include "data/dataset.h"

namespace hrrp {

/// The rows of a data set by the values of a column: by each value if there are few, or else in twelve equal ranges.
struct Breakdown {
  struct Bin {
    std::string name;
    double middle = 0;  ///< Its number among the bins, for text.
    std::vector<size_t> rows;
  };

  static constexpr size_t kMostValues = 30;

  Breakdown(std::string column_name, const Column& column, size_t most_values = kMostValues);

  std::string name;
  bool is_text = false;
  std::vector<Bin> bins;
};

/// By the named columns, or with none named by each that has 2 to 30 values or is numeric, apart from the radar's
/// settings.
std::vector<Breakdown> breakdowns_of(const Dataset& data, const std::vector<std::string>& names);

}  // namespace hrrp
