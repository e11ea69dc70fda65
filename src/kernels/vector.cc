#include "kernels/vector.h"

#include <algorithm>
#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/vector.cc"
#include <hwy/foreach_target.h>

#include "kernels/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hrrp::kernels::HWY_NAMESPACE {

float sum(ConstFloats x) {
  return reduce(x.size(), [&](auto d, size_t i, auto so_far) HWY_ATTR { return hn::Add(so_far, hn::LoadU(d, &x[i])); });
}

float dot(ConstFloats x, ConstFloats y) {
  return reduce(x.size(), [&](auto d, size_t i, auto so_far)
                              HWY_ATTR { return hn::MulAdd(hn::LoadU(d, &x[i]), hn::LoadU(d, &y[i]), so_far); });
}

float squared_distance(ConstFloats x, ConstFloats y) {
  return reduce(x.size(), [&](auto d, size_t i, auto so_far) HWY_ATTR {
    const auto difference = hn::Sub(hn::LoadU(d, &x[i]), hn::LoadU(d, &y[i]));
    return hn::MulAdd(difference, difference, so_far);
  });
}

// 0 x is 0 for a finite x and NaN otherwise.
float finite_maximum(ConstFloats x) {
  const Widest wide;
  auto tops = hn::Set(wide, std::numeric_limits<float>::lowest());
  auto zeros = hn::Zero(wide);
  size_t at = 0;
  for (; at + 2 * kLanes <= x.size(); at += 2 * kLanes) {
    const auto even = hn::LoadU(wide, &x[at]);
    const auto odd = hn::LoadU(wide, &x[at + kLanes]);
    tops = hn::Max(tops, hn::Max(even, odd));
    zeros = hn::Add(zeros, hn::MulAdd(even, hn::Zero(wide), hn::Mul(odd, hn::Zero(wide))));
  }
  float top = hn::GetLane(hn::MaxOfLanes(wide, tops));
  float zero = total(wide, zeros);
  for (; at < x.size(); ++at) {
    top = std::max(top, x[at]);
    zero += 0 * x[at];
  }
  return top + zero;
}

Tally tally_up_to(ConstFloats x, float limit) {
  const auto masked_sum = [&](bool of_values) HWY_ATTR {
    return reduce(x.size(), [&](auto d, size_t i, auto so_far) HWY_ATTR {
      const auto value = hn::LoadU(d, &x[i]);
      return hn::Add(so_far,
                     hn::IfThenElseZero(hn::Le(value, hn::Set(d, limit)), of_values ? value : hn::Set(d, 1.0F)));
    });
  };
  return {masked_sum(false), masked_sum(true)};
}

void scale(ConstFloats x, float factor, Floats y, float offset) {
  for_each_block(0, x.size(), [=](auto d, size_t i) HWY_ATTR {
    hn::StoreU(hn::MulAdd(hn::LoadU(d, &x[i]), hn::Set(d, factor), hn::Set(d, offset)), d, &y[i]);
  });
}

void add_scaled(ConstFloats x, float factor, Floats y) {
  for_each_block(0, x.size(), [=](auto d, size_t i) HWY_ATTR {
    hn::StoreU(hn::MulAdd(hn::LoadU(d, &x[i]), hn::Set(d, factor), hn::LoadU(d, &y[i])), d, &y[i]);
  });
}

void compress(Floats x, float floor, int log2_exponent) {
  for_each_block(0, x.size(), [=](auto d, size_t i) HWY_ATTR {
    auto value = hn::LoadU(d, &x[i]);
    int done = 0;
    if (floor > 0) {
      value = hn::Max(hn::Mul(hn::Sub(value, hn::Set(d, floor)), hn::Add(value, hn::Set(d, floor))), hn::Zero(d));
      done = 1;
    }
    for (; done > log2_exponent; --done) value = hn::Sqrt(value);
    for (; done < log2_exponent; ++done) value = hn::Mul(value, value);
    hn::StoreU(value, d, &x[i]);
  });
}

void activation_gradient(ConstFloats output, ConstFloats after, float leak, Floats before) {
  for_each_block(0, output.size(), [=](auto d, size_t i) HWY_ATTR {
    hn::StoreU(deactivate(d, &output[i], &after[i], leak), d, &before[i]);
  });
}

void sgd_update(const SgdStep& step, Floats weights, Floats gradient, Floats velocity) {
  for_each_block(0, weights.size(), [=](auto d, size_t i) HWY_ATTR {
    const auto w = hn::LoadU(d, &weights[i]);
    const auto g = hn::MulAdd(hn::LoadU(d, &gradient[i]), hn::Set(d, step.gradient_scale),
                              hn::Mul(w, hn::Set(d, step.weight_decay)));
    const auto v = hn::MulAdd(hn::LoadU(d, &velocity[i]), hn::Set(d, step.momentum), g);
    hn::StoreU(v, d, &velocity[i]);
    hn::StoreU(hn::NegMulAdd(v, hn::Set(d, step.rate), w), d, &weights[i]);
    hn::StoreU(hn::Zero(d), d, &gradient[i]);
  });
}

void adam_update(const AdamStep& step, Floats weights, Floats gradient, Floats first, Floats second) {
  for_each_block(0, weights.size(), [=](auto d, size_t i) HWY_ATTR {
    const auto g = hn::LoadU(d, &gradient[i]);
    const auto g2 = hn::Mul(g, g);
    const auto m = hn::MulAdd(hn::Sub(hn::LoadU(d, &first[i]), g), hn::Set(d, step.beta1), g);
    const auto v = hn::MulAdd(hn::Sub(hn::LoadU(d, &second[i]), g2), hn::Set(d, step.beta2), g2);
    const auto spread = hn::Add(hn::Sqrt(hn::Mul(v, hn::Set(d, step.second_correction))), hn::Set(d, step.epsilon));
    hn::StoreU(m, d, &first[i]);
    hn::StoreU(v, d, &second[i]);
    hn::StoreU(hn::NegMulAdd(hn::Div(m, spread), hn::Set(d, step.rate), hn::LoadU(d, &weights[i])), d, &weights[i]);
    hn::StoreU(hn::Zero(d), d, &gradient[i]);
  });
}

}  // namespace hrrp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hrrp::kernels {

HWY_EXPORT(sum);
HWY_EXPORT(dot);
HWY_EXPORT(squared_distance);
HWY_EXPORT(finite_maximum);
HWY_EXPORT(tally_up_to);

HWY_EXPORT(scale);
HWY_EXPORT(add_scaled);
HWY_EXPORT(compress);
HWY_EXPORT(activation_gradient);
HWY_EXPORT(sgd_update);
HWY_EXPORT(adam_update);

float sum(ConstFloats x) { return HWY_DYNAMIC_DISPATCH(sum)(x); }
float dot(ConstFloats x, ConstFloats y) { return HWY_DYNAMIC_DISPATCH(dot)(x, y); }
float squared_distance(ConstFloats x, ConstFloats y) { return HWY_DYNAMIC_DISPATCH(squared_distance)(x, y); }
float finite_maximum(ConstFloats x) { return HWY_DYNAMIC_DISPATCH(finite_maximum)(x); }
void scale(ConstFloats x, float factor, Floats y, float offset) { HWY_DYNAMIC_DISPATCH(scale)(x, factor, y, offset); }
void add_scaled(ConstFloats x, float factor, Floats y) { HWY_DYNAMIC_DISPATCH(add_scaled)(x, factor, y); }
void compress(Floats x, float floor, int log2_exponent) { HWY_DYNAMIC_DISPATCH(compress)(x, floor, log2_exponent); }

Tally tally_up_to(ConstFloats x, float limit) { return HWY_DYNAMIC_DISPATCH(tally_up_to)(x, limit); }

bool has_negative(ConstFloats x) {
  using Limits = std::numeric_limits<float>;
  constexpr size_t kRun = 1 << 16;  // Floats count exactly this far.
  for (size_t begin = 0; begin < x.size(); begin += kRun) {
    const ConstFloats run = x.subspan(begin, std::min(kRun, x.size() - begin));
    const float below_zero = tally_up_to(run, -Limits::denorm_min()).count;
    if (below_zero > 0 && below_zero > tally_up_to(run, -Limits::infinity()).count) return true;
  }
  return false;
}

void normalize(Floats x) {
  const float length = std::sqrt(dot(x, x));
  if (length > 0) scale(x, 1 / length, x);
}

void activation_gradient(ConstFloats output, ConstFloats after, float leak, Floats before) {
  HWY_DYNAMIC_DISPATCH(activation_gradient)(output, after, leak, before);
}

void sgd_update(const SgdStep& step, Floats weights, Floats gradient, Floats velocity) {
  HWY_DYNAMIC_DISPATCH(sgd_update)(step, weights, gradient, velocity);
}

void adam_update(const AdamStep& step, Floats weights, Floats gradient, Floats first, Floats second) {
  HWY_DYNAMIC_DISPATCH(adam_update)(step, weights, gradient, first, second);
}

}  // namespace hrrp::kernels
#endif
