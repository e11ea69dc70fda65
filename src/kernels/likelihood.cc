#include "kernels/likelihood.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/likelihood.cc"
#include <hwy/foreach_target.h>

#include "kernels/blocks-inl.h"

// After highway.h, which the line above includes.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace hrrp::kernels::HWY_NAMESPACE {

void exponentiate(std::span<float> x) {
  for_each_block(0, x.size(), [=](auto d, size_t i) HWY_ATTR {
    // Smaller results would be subnormal, and slow.
    hn::StoreU(hn::Exp(d, hn::Max(hn::LoadU(d, &x[i]), hn::Set(d, -80.0F))), d, &x[i]);
  });
}

void heavy_tailed_densities(HeavyTail tail, std::span<const float> real, const float* imaginary, const float* noise,
                            float* densities) {
  for_each_block(0, real.size(), [=](auto d, size_t i) HWY_ATTR {
    const auto a = hn::Add(hn::Set(d, tail.spread_a), hn::LoadU(d, noise + i));
    const auto b =
        imaginary == nullptr ? hn::Set(d, 1.0F) : hn::Add(hn::Set(d, tail.spread_b), hn::LoadU(d, noise + i));
    const auto along = hn::Sub(hn::LoadU(d, &real[i]), hn::Set(d, tail.centre));
    const auto across = imaginary == nullptr ? hn::Zero(d) : hn::LoadU(d, imaginary + i);
    const auto area = hn::Mul(a, b);
    const auto sum = hn::MulAdd(hn::Mul(along, along), b, hn::MulAdd(hn::Mul(across, across), a, area));
    hn::StoreU(hn::Div(hn::Mul(area, hn::Sqrt(area)), hn::Mul(sum, sum)), d, densities + i);
  });
}

void mixture_log_likelihoods(ConstView table, std::span<const float> floor, std::span<const Mixture> mixtures,
                             float* results) {
  const Widest d;
  for (const Mixture& mixture : mixtures) {
    auto logs = hn::Zero(d);
    for (size_t begin = 0; begin < floor.size(); begin += 4 * kLanes) {
      auto product = hn::Set(d, 1.0F);
      for (size_t i = begin; i < std::min(begin + 4 * kLanes, floor.size()); i += kLanes) {
        auto value = hn::LoadU(d, &floor[i]);
        for (size_t term = 0; term < mixture.count; ++term) {
          value = hn::MulAdd(hn::Set(d, mixture.weights[term]), hn::LoadU(d, &table[mixture.rows[term]][i]), value);
        }
        product = hn::Mul(product, value);
      }
      logs = hn::Add(logs, hn::Log(d, product));
    }
    *results++ = total(d, logs);
  }
}

}  // namespace hrrp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hrrp::kernels {

HWY_EXPORT(exponentiate);
HWY_EXPORT(heavy_tailed_densities);
HWY_EXPORT(mixture_log_likelihoods);

void exponentiate(std::span<float> x) { HWY_DYNAMIC_DISPATCH(exponentiate)(x); }

void heavy_tailed_densities(HeavyTail tail, std::span<const float> real, const float* imaginary, const float* noise,
                            float* densities) {
  HWY_DYNAMIC_DISPATCH(heavy_tailed_densities)(tail, real, imaginary, noise, densities);
}

void mixture_log_likelihoods(ConstView table, std::span<const float> floor, std::span<const Mixture> mixtures,
                             float* results) {
  HWY_DYNAMIC_DISPATCH(mixture_log_likelihoods)(table, floor, mixtures, results);
}

}  // namespace hrrp::kernels
#endif
