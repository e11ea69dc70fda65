#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/matrix.h"
#include "kernels/screening.h"

namespace hrrp {

struct Neighbor {
  float distance;  ///< Euclidean.
  std::uint32_t row;

  auto operator<=>(const Neighbor&) const = default;
};

/// Reference rows that a query must not find: those whose tag is the query's. Without tags nothing is left out.
struct Exclusion {
  std::span<const size_t> reference_tags;
  std::span<const size_t> query_tags;

  /// For a run of the queries.
  Exclusion slice(size_t begin, size_t end) const {
    return query_tags.empty() ? *this : Exclusion{reference_tags, query_tags.subspan(begin, end - begin)};
  }
};

/// Exact k-nearest-neighbour search, ordered by distance and then by row. Safe to share between threads.
///
/// The reference set is rotated to its principal axes and cut into leaves by a kd-tree. Bounds in those coordinates,
/// with a margin for rounding, only rule rows out; the rest are ranked by their differences in the original
/// coordinates.
class NeighborIndex {
 public:
  struct Scratch {
    std::vector<size_t> query_homes;
    std::vector<size_t> order;
    Matrix gathered;
    Matrix centred;
    Matrix rotated;
    Matrix steps;
    Matrix box_bounds;
    std::vector<float> square_lengths;
    std::vector<float> reach;
    std::vector<float> total_bounds;
    std::vector<std::uint32_t> wanted;
    std::vector<size_t> home;
    std::vector<std::pair<float, size_t>> visits;
    std::vector<kernels::LeafProbe> probes;
    std::vector<size_t> probing;
  };

  explicit NeighborIndex(Matrix references);

  const Matrix& references() const { return references_; }
  size_t memory_bytes() const;

  /// k neighbours for each query, on all threads. Throws if the reference set has too few rows or a query is not
  /// finite.
  std::vector<Neighbor> search(ConstView queries, size_t k, Exclusion exclusion = {}) const;
  /// The same on the calling thread, for finite queries. Allocates only while `scratch` grows. Where there are too
  /// few rows, the list ends with neighbours at an infinite distance.
  void search(ConstView queries, size_t k, Exclusion exclusion, std::span<Neighbor> found, Scratch& scratch) const;

 private:
  friend class GroupSearch;

  struct Split {
    size_t axis;
    float value;
  };

  void rotate(ConstView rows, View rotated, Matrix& centred) const;
  float write_steps(std::span<const float> rotated, float* steps) const;
  void split(ConstView leading, size_t first_leaf, size_t end_leaf);
  void fill_leaf(size_t leaf);
  size_t home_leaf(std::span<const float> rotated) const;
  void find_homes(ConstView queries, std::span<size_t> homes, Scratch& scratch) const;

  Matrix references_;
  Matrix mean_;
  Matrix axes_;  // Empty where rotating would cost more than it saves.
  std::vector<size_t> stages_;
  float margin_ = 0;
  std::vector<size_t> rows_;   // The reference set's rows, leaf by leaf.
  std::vector<Split> splits_;  // splits_[i] divides leaf i - 1 from leaf i.
  Matrix leaves_;
  Matrix box_low_;
  Matrix box_high_;
};

}  // namespace hrrp
