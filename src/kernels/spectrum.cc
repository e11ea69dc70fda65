#include "kernels/spectrum.h"

#include "kernels/transpose.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/spectrum.cc"
#include <hwy/foreach_target.h>

#include "kernels/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hrrp::kernels::HWY_NAMESPACE {

// A frame is seldom in the cache, and its runs lie too far apart for the processor to foresee the next.
HWY_INLINE const float* run_ahead(const Runs& runs, size_t run) {
  constexpr size_t kAhead = 4;
  return runs.data + std::min(run + kAhead, runs.count - 1) * runs.stride;
}

void load_rows(const Runs& runs, const float* imaginary, const float* offset, const SplitMatrix& matrix) {
  const size_t count = matrix.columns;
  const bool interleaved = runs.length > count;
  for (size_t row = 0; row < runs.count; ++row) {
    const float* x = runs.data + row * runs.stride;
    const float* y = imaginary == nullptr ? nullptr : imaginary + row * runs.stride;
    const float* ahead = run_ahead(runs, row);
    float* target = matrix.real(row);
    for_each_block(0, count, [&](auto d, size_t i) HWY_ATTR {
      auto re = hn::Zero(d);
      auto im = hn::Zero(d);
      if (interleaved) {
        __builtin_prefetch(ahead + 2 * i);
        __builtin_prefetch(ahead + 2 * i + hn::Lanes(d));
        hn::LoadInterleaved2(d, x + 2 * i, re, im);
      } else {
        __builtin_prefetch(ahead + i);
        re = hn::LoadU(d, x + i);
      }
      if (y != nullptr) {
        __builtin_prefetch(y + (ahead - x) + i);
        im = hn::LoadU(d, y + i);
      }
      hn::StoreU(hn::Sub(re, hn::LoadU(d, offset + i)), d, target + i);
      hn::StoreU(hn::Sub(im, hn::LoadU(d, offset + count + i)), d, target + count + i);
    });
  }
}

// The mean is taken about the first value, so that a large level costs no digits and a constant becomes exactly zero.
template <class Tag>
HWY_INLINE void taper_strip(Tag d, float* top, size_t stride, const Taper taper) {
  const size_t rows = taper.window.size();
  auto level = hn::Zero(d);
  if (taper.centred) {
    const auto first = hn::LoadU(d, top);
    for (size_t row = 1; row < rows; ++row) level = hn::Add(level, hn::Sub(hn::LoadU(d, top + row * stride), first));
    level = hn::MulAdd(level, hn::Set(d, 1 / static_cast<float>(rows)), first);
  }
  for (size_t row = 0; row < rows; ++row, top += stride)
    hn::StoreU(hn::Mul(hn::Sub(hn::LoadU(d, top), level), hn::Set(d, taper.window[row])), d, top);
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

void transform_columns(const SplitMatrix& matrix, const std::complex<float>* twiddles, const Taper& taper) {
  for_each_block(0, matrix.columns, [&](auto d, size_t i) HWY_ATTR {
    taper_strip(d, matrix.real(0) + i, matrix.stride, taper);
    taper_strip(d, matrix.imaginary(0) + i, matrix.stride, taper);
    transform_strip(d, matrix.data + i, matrix, twiddles);
  });
}

void add_powers(const SplitMatrix& given, std::span<const size_t> rows, float* powers) {
  const SplitMatrix matrix = given;
  for (const size_t row : rows) {
    const float* real = matrix.real(row);
    const float* imaginary = matrix.imaginary(row);
    for_each_block(0, matrix.columns, [&](auto d, size_t i) HWY_ATTR {
      const auto re = hn::LoadU(d, real + i);
      const auto im = hn::LoadU(d, imaginary + i);
      hn::StoreU(hn::MulAdd(re, re, hn::MulAdd(im, im, hn::LoadU(d, powers + i))), d, powers + i);
    });
    powers += matrix.columns;
  }
}

size_t place_of_largest(std::span<const float> x) {
  const Widest d;
  const size_t whole = x.size() / kLanes * kLanes;
  auto tops = hn::Set(d, x[0]);
  for (size_t i = 0; i < whole; i += kLanes) tops = hn::Max(tops, hn::LoadU(d, &x[i]));
  tops = hn::MaxOfLanes(d, tops);
  size_t first = 0;
  while (first + kLanes < whole && hn::AllFalse(d, hn::Eq(hn::LoadU(d, &x[first]), tops))) first += kLanes;
  size_t best = first;
  for (size_t i = first; i < std::min(first + kLanes, whole); ++i) best = x[i] > x[best] ? i : best;
  for (size_t i = whole; i < x.size(); ++i) best = x[i] > x[best] ? i : best;
  return best;
}

void weigh_runs(const Runs& given, const std::complex<float>* weights, float* p, float* q) {
  const Runs runs = given;
  std::fill_n(p, runs.length, 0.0F);
  std::fill_n(q, runs.length, 0.0F);
  // Two runs share each load and store of the sums.
  for (size_t run = 0; run < runs.count; run += 2) {
    const bool is_pair = run + 1 < runs.count;
    const float* x = runs.data + run * runs.stride;
    const float* y = is_pair ? x + runs.stride : x;
    const float* x_ahead = run_ahead(runs, run);
    const float* y_ahead = run_ahead(runs, run + 1);
    const std::complex<float> a = weights[run];
    const std::complex<float> b = is_pair ? weights[run + 1] : 0;
    for_each_block(0, runs.length, [&](auto d, size_t i) HWY_ATTR {
      __builtin_prefetch(x_ahead + i);
      __builtin_prefetch(y_ahead + i);
      const auto u = hn::LoadU(d, x + i);
      const auto v = hn::LoadU(d, y + i);
      hn::StoreU(hn::MulAdd(v, hn::Set(d, b.real()), hn::MulAdd(u, hn::Set(d, a.real()), hn::LoadU(d, p + i))), d,
                 p + i);
      hn::StoreU(hn::MulAdd(v, hn::Set(d, b.imag()), hn::MulAdd(u, hn::Set(d, a.imag()), hn::LoadU(d, q + i))), d,
                 q + i);
    });
  }
}

void add_projections(const Runs& runs, const float* p, const float* q, std::complex<float>* results) {
  const Widest d;
  for (size_t run = 0; run < runs.count; ++run) {
    const float* x = runs.data + run * runs.stride;
    auto on_p = hn::Zero(d);
    auto on_q = hn::Zero(d);
    size_t i = 0;
    for (; i + kLanes <= runs.length; i += kLanes) {
      const auto own = hn::LoadU(d, x + i);
      on_p = hn::MulAdd(own, hn::LoadU(d, p + i), on_p);
      on_q = hn::MulAdd(own, hn::LoadU(d, q + i), on_q);
    }
    std::complex<float> sum(total(d, on_p), total(d, on_q));
    for (; i < runs.length; ++i) sum += std::complex(x[i] * p[i], x[i] * q[i]);
    results[run] += sum;
  }
}

}  // namespace hrrp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hrrp::kernels {

HWY_EXPORT(load_rows);
HWY_EXPORT(transform_columns);

HWY_EXPORT(add_powers);
HWY_EXPORT(place_of_largest);
HWY_EXPORT(weigh_runs);
HWY_EXPORT(add_projections);

void load_rows(const Runs& runs, const float* imaginary, const float* offset, const SplitMatrix& matrix) {
  HWY_DYNAMIC_DISPATCH(load_rows)(runs, imaginary, offset, matrix);
}

void transform_columns(const SplitMatrix& matrix, const std::complex<float>* twiddles, const Taper& taper) {
  HWY_DYNAMIC_DISPATCH(transform_columns)(matrix, twiddles, taper);
}

void transpose(const SplitMatrix& source, const SplitMatrix& target) {
  transpose(source.real(0), source.rows, source.columns, source.stride, target.real(0), target.stride);
  transpose(source.imaginary(0), source.rows, source.columns, source.stride, target.imaginary(0), target.stride);
}

void add_powers(const SplitMatrix& matrix, std::span<const size_t> rows, float* powers) {
  HWY_DYNAMIC_DISPATCH(add_powers)(matrix, rows, powers);
}

size_t place_of_largest(std::span<const float> x) { return HWY_DYNAMIC_DISPATCH(place_of_largest)(x); }

void weigh_runs(const Runs& runs, const std::complex<float>* weights, float* p, float* q) {
  HWY_DYNAMIC_DISPATCH(weigh_runs)(runs, weights, p, q);
}

void add_projections(const Runs& runs, const float* p, const float* q, std::complex<float>* results) {
  HWY_DYNAMIC_DISPATCH(add_projections)(runs, p, q, results);
}

}  // namespace hrrp::kernels
#endif
