#include "kernels/product.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/product.cc"
#include <hwy/foreach_target.h>

#include "kernels/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hrrp::kernels::HWY_NAMESPACE {

// Rows x Vectors of C stay in registers over the whole depth.
template <size_t Rows, size_t Vectors, class Tag>
HWY_NOINLINE void tile(Tag tag, const Product& p, size_t row, size_t column) {
  constexpr size_t kWidth = hn::MaxLanes(Tag());
  float* c = p.c + row * p.c_stride + column;
  const size_t c_stride = p.c_stride;
  hn::Vec<Tag> sums[Rows][Vectors];
  HWY_UNROLL(8)
  for (size_t r = 0; r < Rows; ++r) {
    HWY_UNROLL(8)
    for (size_t v = 0; v < Vectors; ++v) {
      sums[r][v] = p.accumulate        ? hn::LoadU(tag, c + r * c_stride + v * kWidth)
                   : p.bias != nullptr ? hn::LoadU(tag, p.bias + column + v * kWidth)
                                       : hn::Zero(tag);
    }
  }
  const float* a = p.a + row * p.a_row_stride;
  const float* b = p.b + column;
  for (size_t left = p.depth; left > 0; --left, a += p.a_depth_stride, b += p.b_stride) {
    hn::Vec<Tag> from_b[Vectors];
    HWY_UNROLL(8)
    for (size_t v = 0; v < Vectors; ++v) from_b[v] = hn::LoadU(tag, b + v * kWidth);
    HWY_UNROLL(8)
    for (size_t r = 0; r < Rows; ++r) {
      const auto from_a = hn::Set(tag, a[r * p.a_row_stride]);
      HWY_UNROLL(8)
      for (size_t v = 0; v < Vectors; ++v) sums[r][v] = hn::MulAdd(from_a, from_b[v], sums[r][v]);
    }
  }
  const float leak = p.leak;
  HWY_UNROLL(8)
  for (size_t r = 0; r < Rows; ++r) {
    HWY_UNROLL(8)
    for (size_t v = 0; v < Vectors; ++v) {
      hn::StoreU(leak == 1 ? sums[r][v] : activate(tag, sums[r][v], leak), tag, c + r * c_stride + v * kWidth);
    }
  }
}

template <size_t Rows, size_t Vectors, class Tag>
HWY_INLINE void column_strip(Tag tag, const Product& p, size_t row, size_t column) {
  // Two rows alone would wait on each multiply-add, so the last eight go as four and four.
  for (; row + Rows <= p.rows && (Rows != 6 || p.rows - row != 8); row += Rows)
    tile<Rows, Vectors>(tag, p, row, column);
  if constexpr (Rows > 1) column_strip<(Rows > 4 ? 4 : Rows / 2), Vectors>(tag, p, row, column);
}

void multiply(const Product& p) {
  size_t column = 0;
  // A single row needs many vectors side by side to hide the same wait.
  if (p.rows == 1) {
    for (; column + 8 * kLanes <= p.columns; column += 8 * kLanes) tile<1, 8>(Widest(), p, 0, column);
    for (; column + 4 * kLanes <= p.columns; column += 4 * kLanes) tile<1, 4>(Widest(), p, 0, column);
  }
  if constexpr (kManyRegisters) {
    for (; column + 4 * kLanes <= p.columns; column += 4 * kLanes) column_strip<6, 4>(Widest(), p, 0, column);
  }
  for (; column + 2 * kLanes <= p.columns; column += 2 * kLanes) {
    column_strip<(kManyRegisters ? 8 : 6), 2>(Widest(), p, 0, column);
  }
  for_each_block(column, p.columns, [&](auto tag, size_t first) HWY_ATTR { column_strip<8, 1>(tag, p, 0, first); });
}

}  // namespace hrrp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hrrp::kernels {

HWY_EXPORT(multiply);

void multiply(const Product& product) { HWY_DYNAMIC_DISPATCH(multiply)(product); }

void multiply(ConstView a, ConstView b, View c, const float* bias, float leak) {
  multiply({.rows = a.rows(),
            .columns = b.columns(),
            .depth = a.columns(),
            .a = a.data(),
            .a_row_stride = a.columns(),
            .b = b.data(),
            .b_stride = b.columns(),
            .c = c.data(),
            .c_stride = c.columns(),
            .bias = bias,
            .leak = leak});
}

void add_transposed_product(ConstView a, ConstView b, View c) {
  multiply({.rows = a.columns(),
            .columns = b.columns(),
            .depth = a.rows(),
            .a = a.data(),
            .a_row_stride = 1,
            .a_depth_stride = a.columns(),
            .b = b.data(),
            .b_stride = b.columns(),
            .c = c.data(),
            .c_stride = c.columns(),
            .accumulate = true});
}

}  // namespace hrrp::kernels
#endif
