#include "kernels/spectrum.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/spectrum.cc"
#include <hwy/foreach_target.h>

#include "kernels/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hrrp::kernels::HWY_NAMESPACE {

void load_row(std::span<const float> x, const std::complex<float>* offset, const float* window, bool centred,
              const SplitMatrix& matrix, size_t row) {
  const size_t count = matrix.columns;
  float* real = matrix.real(row);
  float* imaginary = matrix.imaginary(row);
  for_each_block(0, count, [&](auto d, size_t i) HWY_ATTR {
    auto re = hn::LoadU(d, &x[i]);
    auto im = hn::Zero(d);
    auto offset_re = im;
    auto offset_im = im;
    if (x.size() > count) hn::LoadInterleaved2(d, &x[2 * i], re, im);
    hn::LoadInterleaved2(d, reinterpret_cast<const float*>(offset + i), offset_re, offset_im);
    hn::StoreU(hn::Sub(re, offset_re), d, real + i);
    hn::StoreU(hn::Sub(im, offset_im), d, imaginary + i);
  });
  for (float* part : {real, imaginary}) {
    const auto add = [&](auto d, size_t i, auto so_far) HWY_ATTR { return hn::Add(so_far, hn::LoadU(d, part + i)); };
    const float mean = centred ? reduce(count, add) / static_cast<float>(count) : 0;
    for_each_block(0, count, [&](auto d, size_t i) HWY_ATTR {
      hn::StoreU(hn::Mul(hn::Sub(hn::LoadU(d, part + i), hn::Set(d, mean)), hn::LoadU(d, window + i)), d, part + i);
    });
  }
}

// Decimation in frequency, two stages to a pass. One vector of columns at a time stays in the first cache.
template <class Tag>
HWY_INLINE void transform_strip(Tag d, float* top, const SplitMatrix matrix, const std::complex<float>* twiddles) {
  const size_t im = matrix.columns;
  const auto store = [&](auto real, auto imaginary, float* at) HWY_ATTR {
    hn::StoreU(real, d, at);
    hn::StoreU(imaginary, d, at + im);
  };
  const auto store_turned = [&](auto real, auto imaginary, std::complex<float> turn, float* at) HWY_ATTR {
    const auto cosine = hn::Set(d, turn.real());
    const auto sine = hn::Set(d, turn.imag());
    store(hn::NegMulAdd(imaginary, sine, hn::Mul(real, cosine)), hn::MulAdd(real, sine, hn::Mul(imaginary, cosine)),
          at);
  };
  const auto plus = [&](const float* x, const float* y) HWY_ATTR { return hn::Add(hn::LoadU(d, x), hn::LoadU(d, y)); };
  const auto minus = [&](const float* x, const float* y) HWY_ATTR { return hn::Sub(hn::LoadU(d, x), hn::LoadU(d, y)); };
  size_t length = matrix.rows;
  for (; length >= 4; length /= 4) {
    const size_t quarter = length / 4 * matrix.stride;
    const size_t step = matrix.rows / length;
    for (size_t first = 0; first < matrix.rows; first += length) {
      for (size_t k = 0; k < length / 4; ++k) {
        float* x0 = top + (first + k) * matrix.stride;
        float* x1 = x0 + quarter;
        float* x2 = x1 + quarter;
        float* x3 = x2 + quarter;
        // x0 + x2, x1 + x3, x0 - x2 and -j (x1 - x3).
        const auto a_re = plus(x0, x2);
        const auto a_im = plus(x0 + im, x2 + im);
        const auto b_re = plus(x1, x3);
        const auto b_im = plus(x1 + im, x3 + im);
        const auto c_re = minus(x0, x2);
        const auto c_im = minus(x0 + im, x2 + im);
        const auto e_re = minus(x1 + im, x3 + im);
        const auto e_im = minus(x3, x1);
        store(hn::Add(a_re, b_re), hn::Add(a_im, b_im), x0);
        store_turned(hn::Sub(a_re, b_re), hn::Sub(a_im, b_im), twiddles[2 * k * step], x1);
        store_turned(hn::Add(c_re, e_re), hn::Add(c_im, e_im), twiddles[k * step], x2);
        store_turned(hn::Sub(c_re, e_re), hn::Sub(c_im, e_im), twiddles[3 * k * step], x3);
      }
    }
  }
  for (size_t first = 0; length == 2 && first < matrix.rows; first += 2) {
    float* x0 = top + first * matrix.stride;
    float* x1 = x0 + matrix.stride;
    const auto difference_re = minus(x0, x1);
    const auto difference_im = minus(x0 + im, x1 + im);
    store(plus(x0, x1), plus(x0 + im, x1 + im), x0);
    store(difference_re, difference_im, x1);
  }
}

void transform_columns(const SplitMatrix& matrix, const std::complex<float>* twiddles) {
  for_each_block(0, matrix.columns,
                 [&](auto d, size_t i) HWY_ATTR { transform_strip(d, matrix.data + i, matrix, twiddles); });
}

void transpose_part(const float* from, size_t rows, size_t columns, size_t from_stride, float* to, size_t to_stride) {
  size_t row = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::FixedTag<float, 4> d;
  for (; row + 4 <= rows; row += 4) {
    size_t column = 0;
    for (; column + 4 <= columns; column += 4) {
      const float* source = from + row * from_stride + column;
      float* target = to + column * to_stride + row;
      const auto r0 = hn::LoadU(d, source);
      const auto r1 = hn::LoadU(d, source + from_stride);
      const auto r2 = hn::LoadU(d, source + 2 * from_stride);
      const auto r3 = hn::LoadU(d, source + 3 * from_stride);
      const auto low_even = hn::InterleaveLower(d, r0, r2);
      const auto low_odd = hn::InterleaveLower(d, r1, r3);
      const auto high_even = hn::InterleaveUpper(d, r0, r2);
      const auto high_odd = hn::InterleaveUpper(d, r1, r3);
      hn::StoreU(hn::InterleaveLower(d, low_even, low_odd), d, target);
      hn::StoreU(hn::InterleaveUpper(d, low_even, low_odd), d, target + to_stride);
      hn::StoreU(hn::InterleaveLower(d, high_even, high_odd), d, target + 2 * to_stride);
      hn::StoreU(hn::InterleaveUpper(d, high_even, high_odd), d, target + 3 * to_stride);
    }
    for (; column < columns; ++column) {
      for (size_t i = row; i < row + 4; ++i) to[column * to_stride + i] = from[i * from_stride + column];
    }
  }
#endif
  for (; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) to[column * to_stride + row] = from[row * from_stride + column];
  }
}

void transpose(const SplitMatrix& source, const SplitMatrix& target) {
  transpose_part(source.real(0), source.rows, source.columns, source.stride, target.real(0), target.stride);
  transpose_part(source.imaginary(0), source.rows, source.columns, source.stride, target.imaginary(0), target.stride);
}

void add_powers(const SplitMatrix& matrix, float* powers) {
  for (size_t row = 0; row < matrix.rows; ++row, powers += matrix.columns) {
    const float* real = matrix.real(row);
    const float* imaginary = matrix.imaginary(row);
    for_each_block(0, matrix.columns, [&](auto d, size_t i) HWY_ATTR {
      const auto re = hn::LoadU(d, real + i);
      const auto im = hn::LoadU(d, imaginary + i);
      hn::StoreU(hn::MulAdd(re, re, hn::MulAdd(im, im, hn::LoadU(d, powers + i))), d, powers + i);
    });
  }
}

}  // namespace hrrp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hrrp::kernels {

HWY_EXPORT(load_row);
HWY_EXPORT(transform_columns);
HWY_EXPORT(transpose);
HWY_EXPORT(add_powers);

void load_row(std::span<const float> x, const std::complex<float>* offset, const float* window, bool centred,
              const SplitMatrix& matrix, size_t row) {
  HWY_DYNAMIC_DISPATCH(load_row)(x, offset, window, centred, matrix, row);
}

void transform_columns(const SplitMatrix& matrix, const std::complex<float>* twiddles) {
  HWY_DYNAMIC_DISPATCH(transform_columns)(matrix, twiddles);
}

void transpose(const SplitMatrix& source, const SplitMatrix& target) {
  HWY_DYNAMIC_DISPATCH(transpose)(source, target);
}
void add_powers(const SplitMatrix& matrix, float* powers) { HWY_DYNAMIC_DISPATCH(add_powers)(matrix, powers); }

}  // namespace hrrp::kernels
#endif
