#include "neighbors/neighbor_index.h"

#include "kernels/product.h"
#include "kernels/targets.h"
#include "kernels/vector.h"
#include "support/property.h"
#include "support/support.h"

namespace hrrp {
namespace {

// Of low rank, far from the origin, on a coarse grid that makes ties, or none of those.
Matrix awkward_rows(size_t rows, size_t columns, Random& random) {
  const size_t rank = any_size(1, columns);
  Matrix result(rows, columns);
  kernels::multiply(normal_matrix(rows, rank, random), normal_matrix(rank, columns, random), result);
  const float offset = *rc::gen::element(0.0F, 1000.0F);
  const float size = *rc::gen::element(1.0F, 1e-6F, 1e6F);
  const bool coarse = *rc::gen::arbitrary<bool>();
  for (float& value : result.values()) value = size * (offset + (coarse ? std::round(value / 2) : value));
  return result;
}

TEST(NeighborIndex, MatchesBruteForceOnEveryTarget) {
  for (const std::string& target : kernels::available_targets()) {
    const kernels::TargetOverride held(target);
    check_property(
        [] {
          Random random(*rc::gen::arbitrary<std::uint64_t>());
          const size_t rows = any_size(24, 1500);
          const size_t k = any_size(1, 12);
          const Matrix all = awkward_rows(rows + 30, any_size(1, 140), random);
          const ConstView queries = all.slice(rows - 10, rows + 30);
          std::vector<size_t> tags(all.rows());
          for (size_t row = 0; row < tags.size(); ++row) tags[row] = row % 7;
          const bool excludes = *rc::gen::arbitrary<bool>();
          const std::vector<Neighbor> found =
              NeighborIndex(Matrix(all.slice(0, rows)))
                  .search(queries, k,
                          excludes ? Exclusion{std::span(tags).first(rows), std::span(tags).last(40)} : Exclusion());
          for (size_t q = 0; q < queries.rows(); ++q) {
            std::vector<Neighbor> expected;
            for (std::uint32_t row = 0; row < rows; ++row) {
              if (!excludes || tags[row] != tags[rows - 10 + q])
                expected.push_back({kernels::squared_distance(queries[q], all[row]), row});
            }
            std::ranges::sort(expected);
            for (size_t i = 0; i < k; ++i)
              RC_ASSERT(found[q * k + i].row == expected[i].row &&
                        found[q * k + i].distance == std::sqrt(expected[i].distance));
          }
        },
        40);
  }
}

TEST(NeighborIndex, LeavesARowOutByIndexAndGivesTiesToTheLowerRow) {
  const NeighborIndex index(matrix_of({{0}, {0}, {1}}));
  const std::vector<size_t> rows = all_rows(3);
  const std::vector<Neighbor> found = index.search(index.references(), 1, {rows, rows});
  EXPECT_THAT((std::array{found[0].row, found[1].row, found[2].row}), ElementsAre(1, 0, 0));
  EXPECT_ERROR(index.search(index.references(), 3, {rows, rows}), "k = 3");
}

}  // namespace
}  // namespace hrrp
