#pragma once

#include <span>

#include "core/matrix.h"
#include "kernels/winograd.h"

namespace hrrp::nn {

/// output[p] = bias + sum over t < taps of signal[p + t] W[t], by Winograd's minimal filtering. A tile of 9 - taps
/// outputs takes eight matrix products, A^T ((B^T d) (G W)), in place of one for each output and tap.
class Winograd {
 public:
  /// `length` counts the outputs. Each W[t] is depth x columns.
  Winograd(size_t length, size_t taps, size_t depth, size_t columns);

  /// The products for each output, of which the plain sum has `taps`.
  static double cost(size_t length, size_t taps);

  /// The taps, one below another.
  void set_weights(ConstView weights);

  /// The signal is read to the end of the last tile.
  size_t signal_size() const { return (inputs_.tiles * inputs_.outputs + taps_ - 1) * inputs_.channels; }
  size_t scratch_size() const;
  void apply(const float* signal, const float* bias, float leak, std::span<float> output, float* scratch) const;

  /// Gradients are summed at the points, and brought back to the taps once a batch.
  Matrix zero_gradient() const { return {transformed_.rows(), transformed_.columns(), 0}; }
  void add_gradient(const float* signal, std::span<const float> output_gradient, View sum, float* scratch) const;
  Matrix gradient_of_taps(ConstView sum) const;

 private:
  struct Work {
    View inputs;   // Points x (tiles x depth).
    View outputs;  // Points x (tiles x columns).
    std::span<float> whole_tiles;
  };

  Work work_in(float* scratch) const;

  size_t taps_;
  kernels::Tiling inputs_;
  kernels::Tiling outputs_;
  Matrix weight_transform_;  // G.
  Matrix transformed_;       // Points x (depth x columns).
};

}  // namespace hrrp::nn
