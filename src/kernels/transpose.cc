#include "kernels/transpose.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transpose.cc"
#include <hwy/foreach_target.h>

#include "kernels/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hrrp::kernels::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR
constexpr size_t kSide = 1;

HWY_INLINE void transpose_square(const float* from, size_t /*from_stride*/, float* to, size_t /*to_stride*/) {
  *to = *from;
}
#else
constexpr size_t kSide = 4;

HWY_INLINE void transpose_square(const float* from, size_t from_stride, float* to, size_t to_stride) {
  const hn::FixedTag<float, kSide> d;
  const auto r0 = hn::LoadU(d, from);
  const auto r1 = hn::LoadU(d, from + from_stride);
  const auto r2 = hn::LoadU(d, from + 2 * from_stride);
  const auto r3 = hn::LoadU(d, from + 3 * from_stride);
  const auto low_even = hn::InterleaveLower(d, r0, r2);
  const auto low_odd = hn::InterleaveLower(d, r1, r3);
  const auto high_even = hn::InterleaveUpper(d, r0, r2);
  const auto high_odd = hn::InterleaveUpper(d, r1, r3);
  hn::StoreU(hn::InterleaveLower(d, low_even, low_odd), d, to);
  hn::StoreU(hn::InterleaveUpper(d, low_even, low_odd), d, to + to_stride);
  hn::StoreU(hn::InterleaveLower(d, high_even, high_odd), d, to + 2 * to_stride);
  hn::StoreU(hn::InterleaveUpper(d, high_even, high_odd), d, to + 3 * to_stride);
}
#endif

void transpose(const float* from, size_t rows, size_t columns, size_t from_stride, float* to, size_t to_stride) {
  // A band of this many rows fills whole cache lines of the result, before they are evicted.
  constexpr size_t kBand = 16;
  const size_t whole_rows = rows / kSide * kSide;
  const size_t whole_columns = columns / kSide * kSide;
  for (size_t top = 0; top < whole_rows; top += kBand) {
    for (size_t column = 0; column < whole_columns; column += kSide) {
      for (size_t row = top; row < std::min(top + kBand, whole_rows); row += kSide)
        transpose_square(from + row * from_stride + column, from_stride, to + column * to_stride + row, to_stride);
    }
  }
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = row < whole_rows ? whole_columns : 0; column < columns; ++column)
      to[column * to_stride + row] = from[row * from_stride + column];
  }
}

}  // namespace hrrp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hrrp::kernels {

HWY_EXPORT(transpose);

void transpose(const float* from, size_t rows, size_t columns, size_t from_stride, float* to, size_t to_stride) {
  HWY_DYNAMIC_DISPATCH(transpose)(from, rows, columns, from_stride, to, to_stride);
}

}  // namespace hrrp::kernels
#endif
