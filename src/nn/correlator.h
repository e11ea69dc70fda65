#pragma once

#include <optional>
#include <span>

#include "core/matrix.h"
#include "nn/winograd.h"

namespace hrrp::nn {

/// The shape of one row of a batch: positions x channels, with a position's channels side by side.
struct Extent {
  size_t length = 0;
  size_t channels = 0;

  size_t size() const { return length * channels; }
  bool operator==(const Extent&) const = default;
};

/// output[p] = bias + sum over t < width of input[stride p + t - padding] W[t], with zeros outside the input.
struct Filtering {
  Extent input;
  Extent output;
  size_t width = 1;
  size_t stride = 1;
  size_t padding = 0;

  /// The weights are (width x input channels) x output channels.
  size_t fan_in() const { return width * input.channels; }
};

/// Runs a filtering on one row as a matrix product: each window of the padded input is already contiguous.
///
/// Few output channels would leave vector lanes idle, so neighbouring positions are then computed as one wider
/// position, with shifted copies of the weights. Where there are enough channels, the product is Winograd's.
class Correlator {
 public:
  explicit Correlator(const Filtering& filtering);

  const Filtering& filtering() const { return filtering_; }
  /// An empty `bias` is zero.
  void set_weights(ConstView weights, std::span<const float> bias = {});

  size_t scratch_size() const;
  void apply(std::span<const float> input, std::span<float> output, float leak, std::span<float> scratch) const;

  /// Gradients are summed in the layout of the shifted copies, and folded once a batch.
  Matrix zero_gradient() const;
  void add_gradient(std::span<const float> input, std::span<const float> output_gradient, View sum,
                    std::span<float> scratch) const;
  void fold_gradient(ConstView sum, View weight_gradient) const;

 private:
  size_t window(size_t positions) const;
  size_t step() const { return group_ * filtering_.stride * filtering_.input.channels; }
  size_t padded_size() const;
  void pad(std::span<const float> input, std::span<float> padded) const;
  template <class Body>
  void for_each_part(const Body& body) const;

  Filtering filtering_;
  size_t group_;
  Matrix grouped_;
  Matrix bias_;
  std::optional<Winograd> winograd_;
};

}  // namespace hrrp::nn
