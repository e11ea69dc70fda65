#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace hrrp {

/// Items 0 to count - 1, each at first in a set of its own.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count = 0) { reset(count); }

  void reset(std::size_t count) {
    parents_.resize(count);
    std::iota(parents_.begin(), parents_.end(), std::size_t{0});
    sizes_.assign(count, 1);
  }

  /// The lowest member of the item's set.
  std::size_t find(std::size_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  std::size_t size(std::size_t item) { return sizes_[find(item)]; }

  void join(std::size_t first, std::size_t second) {
    const auto [low, high] = std::minmax({find(first), find(second)});
    if (low == high) return;
    parents_[high] = low;
    sizes_[low] += sizes_[high];
  }

 private:
  std::vector<std::size_t> parents_;
  std::vector<std::size_t> sizes_;
};

}  // namespace hrrp
