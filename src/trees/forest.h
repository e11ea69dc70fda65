#pragma once

#include <span>
#include <vector>

#include "archive/bundle.h"
#include "core/random.h"

namespace hrrp {

/// Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006). Each node tries sqrt(D) features, each at one random
/// threshold, and takes the split with the least Gini impurity. Trees grow until their leaves are pure.
class Forest {
 public:
  /// On all threads.
  Forest(ConstView rows, std::span<const size_t> labels, size_t trees, const Random& random);
  Forest(const BundleReader& bundle, size_t features, size_t classes);

  void save(const BundleWriter& bundle) const;
  size_t trees() const { return roots_.size(); }
  size_t memory_bytes() const { return nodes_.values().size_bytes(); }

  /// Adds each tree's vote to its class.
  void vote(std::span<const float> row, std::span<float> votes) const;

 private:
  // A row for each node: its feature, its threshold, and the children below and above. A child is the number of nodes
  // to move on by, or -1 - class for a leaf.
  Matrix nodes_;
  std::vector<size_t> roots_;
};

}  // namespace hrrp
