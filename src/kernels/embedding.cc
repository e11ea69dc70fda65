#include "kernels/embedding.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/embedding.cc"
#include <hwy/foreach_target.h>

#include "kernels/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hrrp::kernels::HWY_NAMESPACE {

Repulsion repulsion(float x, float y, std::span<const float> xs, std::span<const float> ys) {
  Repulsion sums{};
  const auto add_run = [&](auto d, size_t begin, size_t end) HWY_ATTR {
    const auto one = hn::Set(d, 1.0F);
    auto weights = hn::Zero(d);
    auto push_x = hn::Zero(d);
    auto push_y = hn::Zero(d);
    for (size_t i = begin; i < end; i += hn::Lanes(d)) {
      const auto dx = hn::Sub(hn::Set(d, x), hn::LoadU(d, &xs[i]));
      const auto dy = hn::Sub(hn::Set(d, y), hn::LoadU(d, &ys[i]));
      const auto weight = hn::Div(one, hn::MulAdd(dx, dx, hn::MulAdd(dy, dy, one)));
      weights = hn::Add(weights, weight);
      push_x = hn::MulAdd(hn::Mul(weight, weight), dx, push_x);
      push_y = hn::MulAdd(hn::Mul(weight, weight), dy, push_y);
    }
    sums = {sums.weight + total(d, weights), sums.x + total(d, push_x), sums.y + total(d, push_y)};
  };
  const size_t whole = xs.size() / kLanes * kLanes;
  add_run(Widest(), 0, whole);
  add_run(hn::CappedTag<float, 1>(), whole, xs.size());
  return sums;
}

}  // namespace hrrp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hrrp::kernels {

HWY_EXPORT(repulsion);

Repulsion repulsion(float x, float y, std::span<const float> xs, std::span<const float> ys) {
  return HWY_DYNAMIC_DISPATCH(repulsion)(x, y, xs, ys);
}

}  // namespace hrrp::kernels
#endif
