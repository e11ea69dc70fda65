#include "calibration/blocks.h"

#include <algorithm>
#include <unordered_map>

#include "core/disjoint_sets.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/product.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"
#include "neighbors/neighbor_index.h"
#include "neighbors/principal_axes.h"
#include "signal/echo.h"
#include "signal/preprocessing.h"

namespace hrrp {
namespace {

// The part of the way, in squared distance, from a row's nearest neighbour to a random row of its class.
constexpr double kReach = 0.2;
// Enough rows for steady medians, and enough axes to keep their distances.
constexpr size_t kProbeRows = 96;
constexpr size_t kLikenessAxes = 64;
// One for each fold.
constexpr size_t kFewestBlocks = 5;

// Short vectors that keep the distances between the preprocessed rows.
Matrix sketch(const Dataset& data, std::span<const size_t> rows, const Preprocessor& preprocessor) {
  const Matrix sample = preprocessor.apply(gather(data.amplitudes, evenly_spaced(rows, 1024)));
  const Matrix axes = leading_subspace(sample, std::min(kLikenessAxes, sample.columns()));
  Matrix sketches(rows.size(), axes.columns());
  parallel_chunks(rows.size(), 192, [&](size_t begin, size_t end) {
    const Matrix profiles = preprocessor.apply(gather(data.amplitudes, rows.subspan(begin, end - begin)));
    kernels::multiply(profiles, axes, sketches.slice(begin, end));
  });
  return sketches;
}

// For each rank, the median squared distance from a row to its neighbour of that rank; rank 0 is the row itself.
std::vector<float> distance_by_rank(ConstView sketches) {
  const std::vector<size_t> probes = evenly_spaced(all_rows(sketches.rows()), kProbeRows);
  Matrix distances(probes.size(), sketches.rows());
  parallel_for(probes.size(), [&](size_t i) {
    for (size_t row = 0; row < sketches.rows(); ++row) {
      distances[i][row] = kernels::squared_distance(sketches[probes[i]], sketches[row]);
    }
    std::ranges::sort(distances[i]);
  });
  Matrix by_rank = transposed(distances.slice(0, probes.size()));
  std::vector<float> medians(sketches.rows() / 2 + 1);
  for (size_t rank = 0; rank < medians.size(); ++rank) {
    std::span<float> values = by_rank[rank];
    medians[rank] = select_quantile(values, 0.5);
  }
  return medians;
}

// Aligned or not, whichever brings rows closer to their neighbours.
Preprocessor likeness_preprocessor(const Dataset& data) {
  const Matrix sample = gather(data.amplitudes, evenly_spaced(all_rows(data.rows()), 1024));
  Preprocessing steps{.alignment = Alignment::none, .removes_floor = has_noise_floor(sample), .smooths = true};
  const auto spacing = [&] { return distance_by_rank(Preprocessor(data.format.geometry, steps).apply(sample))[1]; };
  const float unaligned = spacing();
  steps.alignment = Alignment::echo;
  if (spacing() > 0.9F * unaligned) steps.alignment = Alignment::none;
  return {data.format.geometry, steps};
}

void join_neighbors(Matrix sketches, size_t size, DisjointSets& sets) {
  const NeighborIndex index(std::move(sketches));
  const std::vector<size_t> rows = all_rows(index.references().rows());
  const size_t k = std::min<size_t>(12, rows.size() - 1);
  const std::vector<Neighbor> found = index.search(index.references(), k, {rows, rows});
  std::vector<std::pair<float, size_t>> pairs(found.size());
  for (size_t i = 0; i < found.size(); ++i) pairs[i] = {found[i].distance, i};
  std::ranges::sort(pairs);
  for (const auto& [distance, i] : pairs) {
    const auto [small, large] = std::minmax({sets.size(i / k), sets.size(found[i].row)});
    // A fragment may join a full block, or it would be left beside its near copies.
    const bool fits = small + large <= size || (4 * small <= size && 2 * (small + large) <= 3 * size);
    if (fits) sets.join(i / k, found[i].row);
  }
}

void block_class(const Dataset& data, std::span<const size_t> rows, const Preprocessor& preprocessor, size_t most_rows,
                 std::vector<size_t>& blocks) {
  if (rows.size() < 2 * kFewestBlocks) return;
  Matrix sketches = sketch(data, rows, preprocessor);
  const std::vector<float> by_rank = distance_by_rank(sketches);
  const double farthest = by_rank[1] + kReach * (by_rank.back() - by_rank[1]);
  const auto within_reach = static_cast<size_t>(std::ranges::upper_bound(by_rank, farthest) - by_rank.begin());
  const size_t size = std::min({within_reach, rows.size() / kFewestBlocks, most_rows});
  DisjointSets sets(rows.size());
  join_neighbors(std::move(sketches), size, sets);
  for (size_t i = 0; i < rows.size(); ++i) blocks[rows[i]] = rows[sets.find(i)];
}

}  // namespace

std::vector<size_t> find_blocks(const Dataset& data, const std::vector<std::vector<size_t>>& classes,
                                size_t most_rows) {
  std::vector<size_t> blocks = all_rows(data.rows());
  if (data.rows() < 2 * kFewestBlocks) return blocks;
  const Preprocessor preprocessor = likeness_preprocessor(data);
  for (const std::vector<size_t>& rows : classes) block_class(data, rows, preprocessor, most_rows, blocks);
  return blocks;
}

std::vector<size_t> renumbered(std::span<const size_t> codes) {
  std::unordered_map<size_t, size_t> numbers;
  std::vector<size_t> result;
  result.reserve(codes.size());
  for (const size_t code : codes) result.push_back(numbers.emplace(code, numbers.size()).first->second);
  return result;
}

}  // namespace hrrp
