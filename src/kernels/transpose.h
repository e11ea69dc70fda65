#pragma once

#include "core/matrix.h"

namespace hrrp {
namespace kernels {

/// to[column][row] = from[row][column], where the rows of each lie their stride apart.
void transpose(const float* from, size_t rows, size_t columns, size_t from_stride, float* to, size_t to_stride);

}  // namespace kernels

/// Writes the transpose of `source` to `target`, whose rows lie `target_stride` apart.
inline void transpose(ConstView source, float* target, size_t target_stride) {
  kernels::transpose(source.data(), source.rows(), source.columns(), source.columns(), target, target_stride);
}

inline Matrix transposed(ConstView source) {
  Matrix result(source.columns(), source.rows());
  transpose(source, result.data(), result.columns());
  return result;
}

}  // namespace hrrp
