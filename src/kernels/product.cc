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

// A tile of `rows` rows, which is at most Rows.
template <size_t Rows, size_t Vectors, class Tag>
HWY_INLINE void tile_of(size_t rows, Tag tag, const Product& p, size_t row, size_t column) {
  if (rows == Rows) return tile<Rows, Vectors>(tag, p, row, column);
  if constexpr (Rows > 1) tile_of<Rows - 1, Vectors>(rows, tag, p, row, column);
}

// A few rows alone would wait on each multiply-add, so the last two tiles share their rows evenly.
template <size_t Rows, size_t Vectors, class Tag>
HWY_INLINE void column_strip(Tag tag, const Product& p, size_t column) {
  for (size_t row = 0; row < p.rows;) {
    const size_t left = p.rows - row;
    const size_t rows = left <= Rows ? left : std::min(Rows, (left + 1) / 2);
    tile_of<Rows, Vectors>(rows, tag, p, row, column);
    row += rows;
  }
}

void multiply(const Product& p) {
  size_t column = 0;
  // A single row needs many vectors side by side to hide the same wait.
  if (p.rows == 1) {
    for (; column + 8 * kLanes <= p.columns; column += 8 * kLanes) tile<1, 8>(Widest(), p, 0, column);
    for (; column + 4 * kLanes <= p.columns; column += 4 * kLanes) tile<1, 4>(Widest(), p, 0, column);
  }
  if constexpr (kManyRegisters) {
    for (; column + 4 * kLanes <= p.columns; column += 4 * kLanes) column_strip<6, 4>(Widest(), p, column);
  }
  for (; column + 2 * kLanes <= p.columns; column += 2 * kLanes) {
    column_strip<(kManyRegisters ? 8 : 6), 2>(Widest(), p, column);
  }
  for_each_block(column, p.columns, [&](auto tag, size_t first) HWY_ATTR { column_strip<8, 1>(tag, p, first); });
}

// Adds the listed rows of B, times their factors in `a`, to the columns from `column` that fill the vectors.
template <size_t Vectors, class Tag>
HWY_INLINE void add_listed_rows(Tag tag, std::span<const size_t> listed, const float* a, ConstView b, float* c,
                                size_t column) {
  constexpr size_t kWidth = hn::MaxLanes(Tag());
  hn::Vec<Tag> sums[Vectors];
  HWY_UNROLL(8)
  for (size_t v = 0; v < Vectors; ++v) sums[v] = hn::LoadU(tag, c + column + v * kWidth);
  for (const size_t row : listed) {
    HWY_UNROLL(8)
    for (size_t v = 0; v < Vectors; ++v) {
      sums[v] = hn::MulAdd(hn::Set(tag, a[row]), hn::LoadU(tag, &b[row][column + v * kWidth]), sums[v]);
    }
  }
  HWY_UNROLL(8)
  for (size_t v = 0; v < Vectors; ++v) hn::StoreU(sums[v], tag, c + column + v * kWidth);
}

void multiply_sparse(std::span<const float> a, ConstView b, std::span<float> c, const float* bias, float leak) {
  std::copy_n(bias, c.size(), c.data());
  std::array<size_t, 256> rows;
  for (size_t begin = 0; begin < a.size(); begin += rows.size()) {
    size_t count = 0;
    for (size_t row = begin; row < std::min(begin + rows.size(), a.size()); ++row) {
      rows[count] = row;
      count += a[row] != 0 ? 1 : 0;
    }
    const std::span listed = std::span(rows).first(count);
    size_t column = 0;
    for (; column + 8 * kLanes <= c.size(); column += 8 * kLanes) {
      add_listed_rows<8>(Widest(), listed, a.data(), b, c.data(), column);
    }
    for_each_block(column, c.size(), [&](auto tag, size_t first) HWY_ATTR {
      add_listed_rows<1>(tag, listed, a.data(), b, c.data(), first);
    });
  }
  for_each_block(0, c.size(), [&](auto tag, size_t i) HWY_ATTR {
    hn::StoreU(activate(tag, hn::LoadU(tag, &c[i]), leak), tag, &c[i]);
  });
}

}  // namespace hrrp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hrrp::kernels {

HWY_EXPORT(multiply);
HWY_EXPORT(multiply_sparse);

void multiply(const Product& product) { HWY_DYNAMIC_DISPATCH(multiply)(product); }

void multiply(ConstView a, ConstView b, View c, const float* bias, float leak) {
  multiply({.rows = a.rows(),
            .columns = c.columns(),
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

void multiply_sparse(std::span<const float> a, ConstView b, std::span<float> c, const float* bias, float leak) {
  HWY_DYNAMIC_DISPATCH(multiply_sparse)(a, b, c, bias, leak);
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
