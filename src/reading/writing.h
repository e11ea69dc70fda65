#pragma once

#include <deque>
#include <vector>

#include "data/dataset.h"

namespace hrrp {

/// A data set under the standard names, ready to be written. It refers to the data set's values.
class DatasetArrays {
 public:
  explicit DatasetArrays(const Dataset& data);
  DatasetArrays(const DatasetArrays&) = delete;
  DatasetArrays& operator=(const DatasetArrays&) = delete;

  const std::vector<NamedArray>& arrays() const { return arrays_; }

 private:
  void add_owned(const std::string& name, Array array);
  void add_profiles(const Dataset& data);
  void add_true_targets(std::span<const TrueTarget> targets);

  std::deque<Array> owned_;
  std::vector<NamedArray> arrays_;
};

/// A name for each row, as whole numbers if all are, unless they were text.
Array array_of(const Labels& labels, LabelType type = LabelType::inferred);

}  // namespace hrrp
