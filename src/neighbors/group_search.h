#pragma once

#include "neighbors/neighbor_index.h"

namespace hrrp {

/// One search for a group of queries. Leaves are visited from near to far, each once, by all the queries that it
/// can still improve, so that a leaf is read from memory once for the group.
class GroupSearch {
 public:
  /// Rows are screened against a squared distance this much above the k-th best, for rounding.
  static constexpr float kSlack = 2e-3F;

  /// The group is the `members` of `queries`, and fills the same rows of `found`.
  GroupSearch(const NeighborIndex& index, ConstView queries, std::span<const size_t> members, Exclusion exclusion,
              BasicView<Neighbor> found, NeighborIndex::Scratch& scratch)
      : index_(index), queries_(queries), members_(members), exclusion_(exclusion), found_(found), scratch_(scratch) {}

  void run();

 private:
  void prepare();
  void visit_homes();
  BasicView<std::uint32_t> wanted() const;
  void plan_visits();
  void visit(size_t leaf);
  void rank_survivors(size_t query, size_t leaf, const kernels::LeafProbe& probe);
  void offer(size_t query, size_t row);
  float least_closeness(size_t query) const;

  const NeighborIndex& index_;
  ConstView queries_;
  std::span<const size_t> members_;
  Exclusion exclusion_;
  BasicView<Neighbor> found_;  // Squared distances until the end.
  NeighborIndex::Scratch& scratch_;
};

}  // namespace hrrp
