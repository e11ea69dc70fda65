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
