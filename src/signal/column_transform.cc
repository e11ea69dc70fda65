#include "signal/column_transform.h"

#include <algorithm>
#include <bit>
#include <numbers>

#include "core/statistics.h"

namespace hrrp {

std::vector<Complex> twiddles_for(size_t size) {
  std::vector<Complex> twiddles(std::bit_ceil(size));
  for (size_t k = 0; k < twiddles.size(); ++k)
    twiddles[k] = Complex(std::polar(1.0, -2 * std::numbers::pi * share(k, twiddles.size())));
  return twiddles;
}

size_t bit_reversed(size_t index, size_t size) {
  size_t reversed = 0;
  for (; size > 1; size /= 2, index /= 2) reversed = 2 * reversed + index % 2;
  return reversed;
}

// An odd number of cache lines a row spreads a column over all the cache's sets.
kernels::SplitMatrix split_matrix(Buffer<float>& memory, size_t filled, size_t rows, size_t columns) {
  constexpr size_t kLine = 16;
  const size_t stride = ((2 * columns + kLine - 1) / kLine | 1U) * kLine;
  memory.resize(rows * stride);
  std::ranges::fill(std::span(memory).subspan(filled * stride), 0.0F);
  return {memory.data(), rows, columns, stride};
}

}  // namespace hrrp
