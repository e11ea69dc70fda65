#include "kernels/normalization.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/normalization.cc"
#include <hwy/foreach_target.h>

#include "kernels/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hrrp::kernels::HWY_NAMESPACE {

template <class Tag>
HWY_INLINE hn::Vec<Tag> pooled(Tag d, bool halves, ConstView signal, size_t position, size_t channel) {
  if (!halves) return hn::LoadU(d, &signal[position][channel]);
  const auto pair =
      hn::Add(hn::LoadU(d, &signal[2 * position][channel]), hn::LoadU(d, &signal[2 * position + 1][channel]));
  return hn::Mul(pair, hn::Set(d, 0.5F));
}

template <class Tag>
HWY_INLINE void add_to(Tag d, hn::Vec<Tag> value, float* target) {
  hn::StoreU(hn::Add(value, hn::LoadU(d, target)), d, target);
}

void add_moments(ConstView signal, float* sums, float* squares) {
  for_each_block(0, signal.columns(), [=](auto d, size_t c) HWY_ATTR {
    auto sum = hn::Zero(d);
    auto square = hn::Zero(d);
    // Two positions a step halve the chain of dependent additions.
    for (size_t p = 0; p < signal.rows(); p += 2) {
      const auto first = hn::LoadU(d, &signal[p][c]);
      const auto second = p + 1 < signal.rows() ? hn::LoadU(d, &signal[p + 1][c]) : hn::Zero(d);
      sum = hn::Add(sum, hn::Add(first, second));
      square = hn::Add(square, hn::MulAdd(first, first, hn::Mul(second, second)));
    }
    add_to(d, sum, sums + c);
    add_to(d, square, squares + c);
  });
}

void normalize_and_pool(Pooling pooling, ConstView signal, const float* factor, const float* offset, View output) {
  for_each_block(0, signal.columns(), [=](auto d, size_t c) HWY_ATTR {
    const auto times = hn::LoadU(d, factor + c);
    const auto plus = hn::LoadU(d, offset + c);
    for (size_t p = 0; p < output.rows(); ++p) {
      const auto normalized = hn::MulAdd(pooled(d, pooling.halves, signal, p, c), times, plus);
      hn::StoreU(activate(d, normalized, pooling.leak), d, &output[p][c]);
    }
  });
}

void add_gradient_moments(Pooling pooling, ConstView signal, const float* mean, ConstView output,
                          ConstView output_gradient, float* sums, float* products) {
  for_each_block(0, signal.columns(), [=](auto d, size_t c) HWY_ATTR {
    const auto centre = hn::LoadU(d, mean + c);
    auto sum = hn::Zero(d);
    auto product = hn::Zero(d);
    for (size_t p = 0; p < output.rows(); ++p) {
      const auto g = deactivate(d, &output[p][c], &output_gradient[p][c], pooling.leak);
      sum = hn::Add(sum, g);
      product = hn::MulAdd(g, hn::Sub(pooled(d, pooling.halves, signal, p, c), centre), product);
    }
    add_to(d, sum, sums + c);
    add_to(d, product, products + c);
  });
}

void normalization_gradient(Pooling pooling, ConstView signal, ConstView output, ConstView output_gradient,
                            const float* factor, const float* slope, const float* offset, View signal_gradient) {
  for_each_block(0, signal.columns(), [=](auto d, size_t c) HWY_ATTR {
    const auto times = hn::Mul(hn::LoadU(d, factor + c), hn::Set(d, pooling.halves ? 0.5F : 1.0F));
    const auto along = hn::LoadU(d, slope + c);
    const auto plus = hn::LoadU(d, offset + c);
    size_t at = 0;
    const auto emit = [&](auto from_output) HWY_ATTR {
      hn::StoreU(hn::MulAdd(hn::LoadU(d, &signal[at][c]), along, from_output), d, &signal_gradient[at][c]);
      ++at;
    };
    for (size_t p = 0; p < output.rows(); ++p) {
      const auto g = hn::MulAdd(deactivate(d, &output[p][c], &output_gradient[p][c], pooling.leak), times, plus);
      emit(g);
      if (pooling.halves) emit(g);
    }
    if (at < signal.rows()) emit(plus);
  });
}

}  // namespace hrrp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hrrp::kernels {

HWY_EXPORT(add_moments);
HWY_EXPORT(normalize_and_pool);
HWY_EXPORT(add_gradient_moments);
HWY_EXPORT(normalization_gradient);

void add_moments(ConstView signal, float* sums, float* squares) {
  HWY_DYNAMIC_DISPATCH(add_moments)(signal, sums, squares);
}

void normalize_and_pool(Pooling pooling, ConstView signal, const float* factor, const float* offset, View output) {
  HWY_DYNAMIC_DISPATCH(normalize_and_pool)(pooling, signal, factor, offset, output);
}

void add_gradient_moments(Pooling pooling, ConstView signal, const float* mean, ConstView output,
                          ConstView output_gradient, float* sums, float* products) {
  HWY_DYNAMIC_DISPATCH(add_gradient_moments)(pooling, signal, mean, output, output_gradient, sums, products);
}

void normalization_gradient(Pooling pooling, ConstView signal, ConstView output, ConstView output_gradient,
                            const float* factor, const float* slope, const float* offset, View signal_gradient) {
  HWY_DYNAMIC_DISPATCH(normalization_gradient)
  (pooling, signal, output, output_gradient, factor, slope, offset, signal_gradient);
}

}  // namespace hrrp::kernels
#endif
