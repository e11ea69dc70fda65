#pragma once

#include <span>
#include <vector>

#include "core/disjoint_sets.h"
#include "core/matrix.h"
#include "core/random.h"

namespace hrrp {

using Points = BasicView<const double>;

inline constexpr size_t kNoCluster = static_cast<size_t>(-1);

/// The cluster of each point, with the memory that finding them needs, which is linear in the points.
class Clustering {
 public:
  /// The multi-target paper's equation 1: a point is core if at least `min_points` other points lie within `radius`,
  /// inclusive. A border point joins its nearest core point. Clusters are numbered by their first core points.
  void dbscan(Points points, double radius, size_t min_points);
  /// Lloyd's method from ten k-means++ starts.
  void k_means(Points points, size_t count, Random random);
  /// For points that rise along their first axis: cuts at gaps over `gap`, and keeps runs of more than `min_points`.
  void runs(Points points, double gap, size_t min_points);

  const std::vector<size_t>& labels() const { return labels_; }
  size_t count() const { return count_; }
  /// After `dbscan`.
  bool is_core(size_t point) const { return is_core_[point] != 0; }

 private:
  template <class Visit>
  void for_each_pair(Points points, double radius, const Visit& visit) const;
  double lloyd(Points points, std::vector<double>& centres, std::vector<size_t>& labels);

  std::vector<size_t> labels_;
  size_t count_ = 0;
  std::vector<size_t> order_;
  std::vector<size_t> tallies_;
  std::vector<char> is_core_;
  std::vector<double> distances_;
  DisjointSets sets_;
};

}  // namespace hrrp
