// Covers any length with whole vectors: the widest first, then narrower ones, so that no kernel needs a scalar tail.
#if defined(HRRP_KERNELS_BLOCKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HRRP_KERNELS_BLOCKS_INL_H
#undef HRRP_KERNELS_BLOCKS_INL_H
#else
#define HRRP_KERNELS_BLOCKS_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace hrrp::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Widest = hn::CappedTag<float, 16>;
inline constexpr size_t kLanes = hn::MaxLanes(Widest());
/// AVX-512 and NEON have 32 vector registers, the others 16.
inline constexpr bool kManyRegisters = kLanes == 16 || HWY_ARCH_ARM;

/// Calls `body(tag, offset)` for blocks that tile [begin, end).
template <size_t Lanes = kLanes, class Body>
HWY_INLINE void for_each_block(size_t begin, size_t end, const Body& body) {
  for (; begin + Lanes <= end; begin += Lanes) body(hn::CappedTag<float, Lanes>(), begin);
  if constexpr (Lanes > 1) for_each_block<(Lanes > 4 ? Lanes / 2 : 1)>(begin, end, body);
}

template <class Tag>
HWY_INLINE float total(Tag tag, hn::Vec<Tag> lanes) {
  return hn::GetLane(hn::SumOfLanes(tag, lanes));
}

/// Sums a term over [0, count): `add(tag, offset, sum)` returns `sum` plus the terms of one block.
template <class Add>
HWY_INLINE float reduce(size_t count, const Add& add) {
  const Widest wide;
  auto even = hn::Zero(wide);
  auto odd = hn::Zero(wide);
  size_t at = 0;
  for (; at + 2 * kLanes <= count; at += 2 * kLanes) {
    even = add(wide, at, even);
    odd = add(wide, at + kLanes, odd);
  }
  float sum = total(wide, hn::Add(even, odd));
  for_each_block(at, count, [&](auto tag, size_t i) HWY_ATTR { sum += total(tag, add(tag, i, hn::Zero(tag))); });
  return sum;
}

/// Leaky ReLU, for a leak from 0 (ReLU) to 1 (none).
template <class Tag>
HWY_INLINE hn::Vec<Tag> activate(Tag tag, hn::Vec<Tag> value, float leak) {
  return hn::Max(hn::Mul(value, hn::Set(tag, leak)), value);
}

/// The gradient before the activation, from its output and the gradient after it.
template <class Tag>
HWY_INLINE hn::Vec<Tag> deactivate(Tag tag, const float* output, const float* gradient, float leak) {
  const auto after = hn::LoadU(tag, gradient);
  return hn::IfThenElse(hn::Gt(hn::LoadU(tag, output), hn::Zero(tag)), after, hn::Mul(after, hn::Set(tag, leak)));
}

}  // namespace hrrp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
