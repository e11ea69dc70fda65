#include "neighbors/group_search.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/parallel.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

using kernels::kLeafSize;

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr size_t kWordBits = 32;

}  // namespace

void GroupSearch::run() {
  prepare();
  visit_homes();
  plan_visits();
  for (const auto& [bound, leaf] : scratch_.visits) {
    scratch_.probing.clear();
    for (size_t word = 0; word < wanted().rows(); ++word) {
      for (std::uint32_t bits = wanted()[word][leaf]; bits != 0; bits &= bits - 1) {
        const size_t query = word * kWordBits + static_cast<size_t>(std::countr_zero(bits));
        if (scratch_.box_bounds[query][leaf] <= scratch_.reach[query]) scratch_.probing.push_back(query);
      }
    }
    visit(leaf);
  }
  for (const size_t member : members_) {
    for (Neighbor& neighbor : found_[member]) neighbor.distance = std::sqrt(neighbor.distance);
  }
}

void GroupSearch::prepare() {
  const size_t count = members_.size();
  const size_t leaves = index_.leaves_.rows();
  scratch_.rotated.resize(count, queries_.columns());
  scratch_.steps.resize(count, queries_.columns() + index_.stages_.size());
  // An odd number of cache lines a row, since a column is read for every leaf.
  scratch_.box_bounds.resize(count, (leaves / 32 + 1) * 32 + 16);
  scratch_.square_lengths.resize(count);
  scratch_.reach.assign(count, kInfinity);
  scratch_.home.resize(count);
  scratch_.probes.resize(count);
  scratch_.probing.reserve(count);
  scratch_.visits.reserve(leaves);
  scratch_.gathered.resize(count, queries_.columns());
  for (size_t query = 0; query < count; ++query) {
    std::ranges::copy(queries_[members_[query]], scratch_.gathered[query].begin());
    std::ranges::fill(found_[members_[query]], Neighbor{kInfinity, 0});
  }
  index_.rotate(scratch_.gathered, scratch_.rotated, scratch_.centred);
  for (size_t query = 0; query < count; ++query) {
    const std::span<const float> rotated = scratch_.rotated[query];
    scratch_.square_lengths[query] = index_.write_steps(rotated, scratch_.steps[query].data());
    scratch_.home[query] = index_.home_leaf(rotated);
  }
  kernels::box_distances(scratch_.rotated, index_.box_low_, index_.box_high_, scratch_.box_bounds);
}

// Each query's own leaf gives it a first k-th best, which rules most other leaves out.
void GroupSearch::visit_homes() {
  for (size_t query = 0; query < members_.size();) {
    const size_t leaf = scratch_.home[query];
    scratch_.probing.clear();
    for (; query < members_.size() && scratch_.home[query] == leaf; ++query) scratch_.probing.push_back(query);
    visit(leaf);
  }
}

// Words x leaves, with a bit for each query whose home leaf did not rule that leaf out.
BasicView<std::uint32_t> GroupSearch::wanted() const {
  return {scratch_.wanted.data(), chunk_count(members_.size(), kWordBits), index_.leaves_.rows()};
}

void GroupSearch::plan_visits() {
  const size_t leaves = index_.leaves_.rows();
  scratch_.total_bounds.assign(leaves, 0);
  scratch_.wanted.assign(wanted().values().size(), 0);
  for (size_t query = 0; query < members_.size(); ++query) {
    const std::span<const float> bounds = scratch_.box_bounds[query].first(leaves);
    const std::span<std::uint32_t> words = wanted()[query / kWordBits];
    const std::uint32_t bit = 1U << query % kWordBits;
    const float reach = scratch_.reach[query];
    kernels::add_scaled(bounds, 1, scratch_.total_bounds);
    for (size_t leaf = 0; leaf < leaves; ++leaf) words[leaf] |= bounds[leaf] <= reach ? bit : 0;
    words[scratch_.home[query]] &= ~bit;
  }
  scratch_.visits.clear();
  for (size_t leaf = 0; leaf < leaves; ++leaf) {
    std::uint32_t any = 0;
    for (size_t word = 0; word < wanted().rows(); ++word) any |= wanted()[word][leaf];
    if (any != 0) scratch_.visits.emplace_back(scratch_.total_bounds[leaf], leaf);
  }
  std::ranges::sort(scratch_.visits, {}, &std::pair<float, size_t>::first);
}

// |p - q|^2 <= reach is p.q - |p|^2 / 2 >= (|q|^2 - reach) / 2.
float GroupSearch::least_closeness(size_t query) const {
  return (scratch_.square_lengths[query] - scratch_.reach[query]) / 2;
}

void GroupSearch::visit(size_t leaf) {
  const std::span probes = std::span(scratch_.probes).first(scratch_.probing.size());
  for (size_t i = 0; i < probes.size(); ++i) {
    probes[i].query = scratch_.steps[scratch_.probing[i]].data();
    probes[i].least_closeness = least_closeness(scratch_.probing[i]);
  }
  kernels::screen_leaf(index_.leaves_[leaf].data(), index_.stages_, probes);
  for (size_t i = 0; i < probes.size(); ++i) {
    if (probes[i].survivors != 0) rank_survivors(scratch_.probing[i], leaf, probes[i]);
  }
}

// The closest come first, so that the others are mostly ruled out without reading their rows.
void GroupSearch::rank_survivors(size_t query, size_t leaf, const kernels::LeafProbe& probe) {
  std::array<float, kLeafSize> closeness;
  std::array<size_t, kLeafSize> rows;
  size_t count = 0;
  for (std::uint64_t bits = probe.survivors; bits != 0; bits &= bits - 1) {
    const auto point = static_cast<size_t>(std::countr_zero(bits));
    if (leaf * kLeafSize + point >= index_.rows_.size()) break;
    const size_t row = index_.rows_[leaf * kLeafSize + point];
    if (!exclusion_.query_tags.empty() && exclusion_.reference_tags[row] == exclusion_.query_tags[members_[query]])
      continue;
    closeness[count] = probe.closeness[point];
    rows[count++] = row;
  }
  while (count > 0) {
    size_t best = 0;
    for (size_t i = 1; i < count; ++i) best = closeness[i] > closeness[best] ? i : best;
    if (closeness[best] < least_closeness(query)) return;
    offer(query, rows[best]);
    closeness[best] = closeness[--count];
    rows[best] = rows[count];
  }
}

void GroupSearch::offer(size_t query, size_t row) {
  const Neighbor candidate{kernels::squared_distance(scratch_.gathered[query], index_.references_[row]),
                           static_cast<std::uint32_t>(row)};
  const std::span<Neighbor> best = found_[members_[query]];
  if (!(candidate < best.back())) return;
  size_t place = best.size() - 1;
  for (; place > 0 && candidate < best[place - 1]; --place) best[place] = best[place - 1];
  best[place] = candidate;
  // The query's share of the margin; a point's is in its leaf. A point within reach is no longer than |q| + distance,
  // so the slack and twice the margin cover the boxes too.
  scratch_.reach[query] = best.back().distance * (1 + kSlack + 4 * index_.margin_) +
                          2 * index_.margin_ * scratch_.square_lengths[query] + std::numeric_limits<float>::min();
}

}  // namespace hrrp
