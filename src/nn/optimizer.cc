#include "nn/optimizer.h"

#include <cmath>
#include <numeric>

#include "core/parallel.h"
#include "kernels/vector.h"

namespace hrrp::nn {
namespace {

std::vector<ParameterSlice> slices_of(const Parameters& parameters, bool second_moment) {
  constexpr size_t kSlice = 8192;
  std::vector<ParameterSlice> slices;
  for (Parameter* parameter : parameters) {
    const size_t size = parameter->value.values().size();
    for (size_t begin = 0; begin < size; begin += kSlice) {
      const size_t count = std::min(kSlice, size - begin);
      slices.push_back({parameter->value.values().subspan(begin, count),
                        parameter->gradient.values().subspan(begin, count), Buffer<float>(count, 0),
                        Buffer<float>(second_moment ? count : 0, 0)});
    }
  }
  return slices;
}

}  // namespace

Sgd::Sgd(const Parameters& parameters, const Options& options)
    : options_(options), slices_(slices_of(parameters, false)) {}

void Sgd::step(float rate) {
  std::vector<double> squares(slices_.size());
  parallel_for(slices_.size(), [&](size_t i) { squares[i] = kernels::dot(slices_[i].gradient, slices_[i].gradient); });
  const auto norm = static_cast<float>(std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0)));
  const kernels::SgdStep step{rate, options_.momentum, options_.weight_decay,
                              options_.max_gradient_norm / std::max(norm, options_.max_gradient_norm)};
  parallel_for(slices_.size(), [&](size_t i) {
    kernels::sgd_update(step, slices_[i].value, slices_[i].gradient, slices_[i].first_moment);
  });
}

Adam::Adam(const Parameters& parameters, const Options& options)
    : options_(options), slices_(slices_of(parameters, true)) {}

void Adam::step(float rate) {
  const auto steps = static_cast<float>(++steps_);
  const kernels::AdamStep step{rate / (1 - std::pow(options_.beta1, steps)), options_.beta1, options_.beta2,
                               1 / (1 - std::pow(options_.beta2, steps)), 1e-8F};
  parallel_for(slices_.size(), [&](size_t i) {
    ParameterSlice& slice = slices_[i];
    kernels::adam_update(step, slice.value, slice.gradient, slice.first_moment, slice.second_moment);
  });
}

Parameters operator+(Parameters first, const Parameters& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace hrrp::nn
