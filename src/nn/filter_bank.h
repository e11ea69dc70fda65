#pragma once

#include <functional>

#include "nn/layer.h"

namespace hrrp::nn {

/// The weights of a convolution that keeps the length, and the work on them that layers share.
/// A layer does its own work on each row through a callback, while that row is in the cache.
class FilterBank {
 public:
  /// `width` is odd.
  FilterBank(Extent input, size_t filters, size_t width, Random& random);

  const Filtering& filtering() const { return forward_.filtering(); }
  Parameter& weights() { return weights_; }
  const Parameter& weights() const { return weights_; }

  /// Calls `after(row)`, if given, once the row's output is written.
  void forward(ConstView input, View output, std::span<const float> bias, float leak,
               const std::function<void(size_t)>& after = {});

  /// `gradient_of(row, result)` gives the gradient at the convolution's own output, as positions x filters.
  void backward(const Backward& batch, const std::function<void(size_t, View)>& gradient_of);

 private:
  Parameter weights_;
  Correlator forward_;
  Correlator reverse_;  // The input's gradient is the convolution with mirrored, transposed weights.
  std::vector<Matrix> chunk_gradients_;
};

}  // namespace hrrp::nn
