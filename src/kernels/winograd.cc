#include "kernels/winograd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/winograd.cc"
#include <hwy/foreach_target.h>

#include "kernels/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hrrp::kernels::HWY_NAMESPACE {

constexpr size_t kPairs = kWinogradPairs.size();
constexpr size_t kMostOutputs = kWinogradPoints - 1;

// kPowers[i][pair] = a^i.
constexpr auto kPowers = [] {
  std::array<std::array<float, kPairs>, kMostOutputs> powers{};
  for (size_t i = 0; i < kMostOutputs; ++i) {
    for (size_t pair = 0; pair < kPairs; ++pair)
      powers[i][pair] = i == 0 ? 1 : powers[i - 1][pair] * kWinogradPairs[pair];
  }
  return powers;
}();

// Calls `body(tag, channel, place in the signal, place in each point)` for every tile and block of channels.
template <class Body>
HWY_INLINE void for_each_tile(Tiling tiling, const Body& body) {
  for_each_block(0, tiling.channels, [&](auto d, size_t channel) HWY_ATTR {
    for (size_t tile = 0; tile < tiling.tiles; ++tile)
      body(d, channel, tile * tiling.outputs * tiling.channels + channel, tile * tiling.channels + channel);
  });
}

// M(x) = x^7 - 5.25 x^5 + 5.25 x^3 - x, and M(x) / (x - a) = (x^2 + a x)(x^4 + (a^2 - 5.25) x^2 + 1 / a^2).
void transform_inputs(Tiling tiling, const float* signal, float* points) {
  constexpr float kSquares = 5.25F;
  const size_t stride = tiling.tiles * tiling.channels;
  for_each_tile(tiling, [=](auto d, size_t /*channel*/, size_t from, size_t to) HWY_ATTR {
    hn::Vec<decltype(d)> x[kWinogradPoints];
    HWY_UNROLL(8)
    for (size_t i = 0; i < kWinogradPoints; ++i) x[i] = hn::LoadU(d, signal + from + i * tiling.channels);
    const auto store = [&](size_t point, auto value) HWY_ATTR { hn::StoreU(value, d, points + to + point * stride); };
    store(0, hn::MulAdd(hn::Sub(x[2], x[4]), hn::Set(d, kSquares), hn::Sub(x[6], x[0])));
    store(7, hn::MulAdd(hn::Sub(x[3], x[5]), hn::Set(d, kSquares), hn::Sub(x[7], x[1])));
    HWY_UNROLL(3)
    for (size_t pair = 0; pair < kPairs; ++pair) {
      const float a = kWinogradPairs[pair];
      const auto middle = hn::Set(d, a * a - kSquares);
      const auto low = hn::Set(d, 1 / (a * a));
      const auto even = hn::MulAdd(x[2], low, hn::MulAdd(x[4], middle, x[6]));
      const auto odd = hn::MulAdd(x[1], low, hn::MulAdd(x[3], middle, x[5]));
      store(1 + 2 * pair, hn::MulAdd(odd, hn::Set(d, a), even));
      store(2 + 2 * pair, hn::NegMulAdd(odd, hn::Set(d, a), even));
    }
  });
}

void transform_outputs(Tiling tiling, const float* points, const float* bias, float leak, float* signal) {
  const size_t stride = tiling.tiles * tiling.channels;
  for_each_tile(tiling, [=](auto d, size_t channel, size_t to, size_t from) HWY_ATTR {
    const auto load = [&](size_t point) HWY_ATTR { return hn::LoadU(d, points + from + point * stride); };
    hn::Vec<decltype(d)> by_parity[2][kPairs];
    HWY_UNROLL(3)
    for (size_t pair = 0; pair < kPairs; ++pair) {
      by_parity[0][pair] = hn::Add(load(1 + 2 * pair), load(2 + 2 * pair));
      by_parity[1][pair] = hn::Sub(load(1 + 2 * pair), load(2 + 2 * pair));
    }
    const auto start = hn::LoadU(d, bias + channel);
    HWY_UNROLL(7)
    for (size_t i = 0; i < kMostOutputs; ++i) {
      if (i >= tiling.outputs) break;
      auto sum = i == 0 ? hn::Add(start, load(0)) : i + 1 == tiling.outputs ? hn::Add(start, load(7)) : start;
      HWY_UNROLL(3)
      for (size_t pair = 0; pair < kPairs; ++pair)
        sum = hn::MulAdd(by_parity[i % 2][pair], hn::Set(d, kPowers[i][pair]), sum);
      hn::StoreU(leak == 1 ? sum : activate(d, sum, leak), d, signal + to + i * tiling.channels);
    }
  });
}

void transform_gradients(Tiling tiling, const float* signal, float* points) {
  const size_t stride = tiling.tiles * tiling.channels;
  for_each_tile(tiling, [=](auto d, size_t /*channel*/, size_t from, size_t to) HWY_ATTR {
    const auto load = [&](size_t i) HWY_ATTR { return hn::LoadU(d, signal + from + i * tiling.channels); };
    const auto store = [&](size_t point, auto value) HWY_ATTR { hn::StoreU(value, d, points + to + point * stride); };
    hn::Vec<decltype(d)> by_parity[2][kPairs];
    HWY_UNROLL(7)
    for (size_t i = 0; i < kMostOutputs; ++i) {
      if (i >= 2 && i >= tiling.outputs) break;
      HWY_UNROLL(3)
      for (size_t pair = 0; pair < kPairs; ++pair)
        by_parity[i % 2][pair] =
            hn::MulAdd(load(i), hn::Set(d, kPowers[i][pair]), i < 2 ? hn::Zero(d) : by_parity[i % 2][pair]);
    }
    store(0, load(0));
    store(7, load(tiling.outputs - 1));
    HWY_UNROLL(3)
    for (size_t pair = 0; pair < kPairs; ++pair) {
      store(1 + 2 * pair, hn::Add(by_parity[0][pair], by_parity[1][pair]));
      store(2 + 2 * pair, hn::Sub(by_parity[0][pair], by_parity[1][pair]));
    }
  });
}

}  // namespace hrrp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hrrp::kernels {

HWY_EXPORT(transform_inputs);
HWY_EXPORT(transform_outputs);
HWY_EXPORT(transform_gradients);

void transform_inputs(Tiling tiling, const float* signal, float* points) {
  HWY_DYNAMIC_DISPATCH(transform_inputs)(tiling, signal, points);
}

void transform_outputs(Tiling tiling, const float* points, const float* bias, float leak, float* signal) {
  HWY_DYNAMIC_DISPATCH(transform_outputs)(tiling, points, bias, leak, signal);
}

void transform_gradients(Tiling tiling, const float* signal, float* points) {
  HWY_DYNAMIC_DISPATCH(transform_gradients)(tiling, signal, points);
}

}  // namespace hrrp::kernels
#endif
