#include "kernels/product.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/product.cc"
#include <hwy/foreach_target.h>

#include "kernels/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hrrp::kernels::HWY_NAMESPACE {

constexpr size_t kTileRows = 6;

// Stands for the list 0, 1, 2... of the places along the depth that a product takes.
struct EveryPlace {
  size_t operator[](size_t index) const { return index; }
};

// Rows x Vectors of C stay in registers over the whole depth.
template <size_t Rows, size_t Vectors, class Tag, class Places>
HWY_NOINLINE void tile(Tag tag, const Product& p, Places places, size_t row, size_t column) {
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
  for (size_t i = 0; i < p.depth; ++i) {
    const float* a = p.a + row * p.a_row_stride + places[i] * p.a_depth_stride;
    const float* b = p.b + column + places[i] * p.b_stride;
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
template <size_t Rows, size_t Vectors, class Tag, class Places>
HWY_INLINE void tile_of(size_t rows, Tag tag, const Product& p, Places places, size_t row, size_t column) {
  if (rows == Rows) return tile<Rows, Vectors>(tag, p, places, row, column);
  if constexpr (Rows > 1) tile_of<Rows - 1, Vectors>(rows, tag, p, places, row, column);
}

// A few rows alone would wait on each multiply-add, so the last two tiles share their rows evenly.
template <size_t Rows, size_t Vectors, class Tag, class Places>
HWY_INLINE void column_strip(Tag tag, const Product& p, Places places, size_t column) {
  for (size_t row = 0; row < p.rows;) {
    const size_t left = p.rows - row;
    const size_t rows = left <= Rows ? left : std::min(Rows, (left + 1) / 2);
    tile_of<Rows, Vectors>(rows, tag, p, places, row, column);
    row += rows;
  }
}

template <class Places>
void multiply_at(const Product& p, Places places) {
  const Widest wide;
  size_t column = 0;
  // A single row needs many vectors side by side to hide the same wait.
  if (p.rows == 1) {
    for (; column + 8 * kLanes <= p.columns; column += 8 * kLanes) tile<1, 8>(wide, p, places, 0, column);
    for (; column + 4 * kLanes <= p.columns; column += 4 * kLanes) tile<1, 4>(wide, p, places, 0, column);
  }
  if constexpr (kManyRegisters) {
    for (; column + 4 * kLanes <= p.columns; column += 4 * kLanes) column_strip<kTileRows, 4>(wide, p, places, column);
  }
  for (; column + 2 * kLanes <= p.columns; column += 2 * kLanes) {
    column_strip<(kManyRegisters ? 8 : kTileRows), 2>(wide, p, places, column);
  }
  for_each_block(column, p.columns,
                 [&](auto tag, size_t first) HWY_ATTR { column_strip<8, 1>(tag, p, places, first); });
}

void multiply(const Product& p) { multiply_at(p, EveryPlace()); }

// The depth is taken in runs, whose rows of B stay in the cache for all the tiles.
void multiply_sparse(ConstView a, ConstView b, View c, const float* bias, float leak) {
  constexpr size_t kRun = 256;
  std::array<float, kRun> magnitudes;
  std::array<size_t, kRun> places;
  for (size_t begin = 0; begin < a.columns(); begin += kRun) {
    const size_t length = std::min(kRun, a.columns() - begin);
    for (size_t row = 0; row < a.rows(); row += kTileRows) {
      const ConstView rows = a.slice(row, std::min(row + kTileRows, a.rows()));
      for_each_block(0, length, [&](auto tag, size_t i) HWY_ATTR {
        auto sum = hn::Zero(tag);
        for (size_t r = 0; r < rows.rows(); ++r) sum = hn::Add(sum, hn::Abs(hn::LoadU(tag, &rows[r][begin + i])));
        hn::StoreU(sum, tag, &magnitudes[i]);
      });
      size_t count = 0;
      for (size_t i = 0; i < length; ++i) {
        places[count] = begin + i;
        count += magnitudes[i] != 0 ? 1 : 0;
      }
      multiply_at({.rows = rows.rows(),
                   .columns = c.columns(),
                   .depth = count,
                   .a = rows.data(),
                   .a_row_stride = a.columns(),
                   .b = b.data(),
                   .b_stride = b.columns(),
                   .c = c[row].data(),
                   .c_stride = c.columns(),
                   .bias = bias,
                   .accumulate = begin > 0,
                   .leak = begin + length == a.columns() ? leak : 1},
                  places.data());
    }
  }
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

void multiply_sparse(ConstView a, ConstView b, View c, const float* bias, float leak) {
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
