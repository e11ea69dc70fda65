#include "core/matrix.h"

#include <numeric>

#include "core/parallel.h"

namespace hrrp {

Matrix gather(ConstView source, std::span<const size_t> rows) {
  Matrix result(rows.size(), source.columns());
  parallel_chunks(rows.size(), 2048, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) std::ranges::copy(source[rows[i]], result[i].begin());
  });
  return result;
}

void transpose(ConstView source, float* target, size_t target_stride) {
  // Square blocks of one cache line a side use each line whole, on both sides, before it is evicted.
  constexpr size_t kBlock = 16;
  for (size_t top = 0; top < source.rows(); top += kBlock) {
    const size_t bottom = std::min(top + kBlock, source.rows());
    for (size_t column = 0; column < source.columns(); ++column) {
      for (size_t row = top; row < bottom; ++row) target[column * target_stride + row] = source[row][column];
    }
  }
}

Matrix transposed(ConstView source) {
  Matrix result(source.columns(), source.rows());
  transpose(source, result.data(), result.columns());
  return result;
}

std::vector<size_t> all_rows(size_t count) {
  std::vector<size_t> rows(count);
  std::iota(rows.begin(), rows.end(), size_t{0});
  return rows;
}

std::vector<size_t> evenly_spaced(std::span<const size_t> rows, size_t count) {
  std::vector<size_t> chosen(std::min(count, rows.size()));
  for (size_t i = 0; i < chosen.size(); ++i) chosen[i] = rows[(2 * i + 1) * rows.size() / (2 * chosen.size())];
  return chosen;
}

}  // namespace hrrp
