#pragma once

#include <cstddef>

#include "core/matrix.h"

namespace hrrp::kernels {

/// C = activate(start + A B), where the start is C itself, a bias row or zero.
///
/// A has free strides, so it may be transposed, and its rows may overlap, which makes the product a convolution.
/// Each element is one chain of multiply-adds in depth order: it does not depend on the rows computed with it.
struct Product {
  size_t rows = 0;
  size_t columns = 0;
  size_t depth = 0;
  const float* a = nullptr;
  size_t a_row_stride = 0;
  size_t a_depth_stride = 1;
  const float* b = nullptr;
  size_t b_stride = 0;
  float* c = nullptr;
  size_t c_stride = 0;
  const float* bias = nullptr;
  bool accumulate = false;
  float leak = 1;  ///< The slope below zero: 1 for no activation, 0 for ReLU.
};

void multiply(const Product& product);

/// C = activate(bias + A B). Columns of B beyond those of C are not read.
void multiply(ConstView a, ConstView b, View c, const float* bias = nullptr, float leak = 1);

/// The same where much of A is zero, as after a ReLU. A column of A that is zero in a few neighbouring rows is skipped.
void multiply_sparse(ConstView a, ConstView b, View c, const float* bias, float leak);

/// C += transpose(A) B.
void add_transposed_product(ConstView a, ConstView b, View c);

}  // namespace hrrp::kernels
