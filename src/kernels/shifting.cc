#include "kernels/shifting.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/shifting.cc"
#include <hwy/foreach_target.h>

#include "kernels/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hrrp::kernels::HWY_NAMESPACE {

// A shifted load crosses a cache line, and so costs two. Several rows share it.
template <size_t Rows, size_t Shifts>
HWY_NOINLINE void dot_tile(const float* const* xs, size_t length, const float* y, size_t step, float* dots,
                           size_t stride) {
  const Widest d;
  hn::Vec<Widest> sums[Rows][Shifts];
  HWY_UNROLL(16)
  for (size_t i = 0; i < Rows * Shifts; ++i) sums[i / Shifts][i % Shifts] = hn::Zero(d);
  const size_t whole = length / kLanes * kLanes;
  for (size_t at = 0; at < whole; at += kLanes) {
    hn::Vec<Widest> shifted[Shifts];
    HWY_UNROLL(4)
    for (size_t s = 0; s < Shifts; ++s) shifted[s] = hn::LoadU(d, y + s * step + at);
    HWY_UNROLL(8)
    for (size_t r = 0; r < Rows; ++r) {
      const auto own = hn::LoadU(d, xs[r] + at);
      HWY_UNROLL(4)
      for (size_t s = 0; s < Shifts; ++s) sums[r][s] = hn::MulAdd(own, shifted[s], sums[r][s]);
    }
  }
  HWY_UNROLL(16)
  for (size_t i = 0; i < Rows * Shifts; ++i)
    dots[i / Shifts * stride + i % Shifts] = total(d, sums[i / Shifts][i % Shifts]);
  for (size_t at = whole; at < length; ++at) {
    for (size_t r = 0; r < Rows; ++r) {
      for (size_t s = 0; s < Shifts; ++s) dots[r * stride + s] += xs[r][at] * y[s * step + at];
    }
  }
}

template <size_t Rows>
HWY_INLINE void dot_tiles(std::span<const float* const> xs, size_t length, const float* y, size_t step, View dots) {
  for (; xs.size() >= Rows; xs = xs.subspan(Rows), dots = dots.slice(Rows, dots.rows())) {
    size_t s = 0;
    for (; s + 3 <= dots.columns(); s += 3)
      dot_tile<Rows, 3>(xs.data(), length, y + s * step, step, &dots[0][s], dots.columns());
    for (; s < dots.columns(); ++s)
      dot_tile<Rows, 1>(xs.data(), length, y + s * step, step, &dots[0][s], dots.columns());
  }
  if constexpr (Rows > 1) dot_tiles<Rows - 1>(xs, length, y, step, dots);
}

void sliding_dots(std::span<const float* const> xs, size_t length, const float* y, size_t step, View dots) {
  dot_tiles<(kManyRegisters ? 5 : 4)>(xs, length, y, step, dots);
}

void weigh_taps(const FourRuns& weights, const FourRuns& taps, std::span<float> result) {
  for_each_block(0, result.size(), [=](auto d, size_t i) HWY_ATTR {
    auto sum = hn::Zero(d);
    HWY_UNROLL(4)
    for (size_t t = 0; t < taps.size(); ++t)
      sum = hn::MulAdd(hn::LoadU(d, weights[t] + i), hn::LoadU(d, taps[t] + i), sum);
    hn::StoreU(sum, d, &result[i]);
  });
}

}  // namespace hrrp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hrrp::kernels {

HWY_EXPORT(sliding_dots);
HWY_EXPORT(weigh_taps);

void sliding_dots(std::span<const float* const> xs, size_t length, const float* y, size_t step, View dots) {
  HWY_DYNAMIC_DISPATCH(sliding_dots)(xs, length, y, step, dots);
}

void weigh_taps(const FourRuns& weights, const FourRuns& taps, std::span<float> result) {
  HWY_DYNAMIC_DISPATCH(weigh_taps)(weights, taps, result);
}

}  // namespace hrrp::kernels
#endif
