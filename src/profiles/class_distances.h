#pragma once

#include <vector>

#include "core/matrix.h"

namespace hrrp {

/// Points of each class, for finding a query's distance to every class by brute force.
class ClassDistances {
 public:
  ClassDistances() = default;
  /// The labels rise.
  ClassDistances(ConstView points, std::span<const size_t> labels, size_t classes);

  size_t memory_bytes() const { return columns_.values().size_bytes(); }

  /// Sets each class's evidence to -log(the squared distance to its nearest point + the query's `extra`). A class with
  /// no point gets the least of the others. On the calling thread.
  void write_evidence(ConstView queries, std::span<const float> extra, View classes, Matrix& scratch) const;

 private:
  Matrix columns_;
  Matrix half_lengths_;  // -|p|^2 / 2.
  std::vector<size_t> class_ends_;
};

}  // namespace hrrp
