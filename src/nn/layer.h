#pragma once

#include <cstdint>
#include <vector>

#include "core/matrix.h"
#include "core/random.h"
#include "nn/frozen_network.h"

namespace hrrp::nn {

/// Slopes of an activation below zero.
inline constexpr float kRelu = 0;
inline constexpr float kLinear = 1;

/// Batches are worked on in chunks of this many rows, and sums over chunks are added in order.
inline constexpr size_t kChunkRows = 16;

struct Parameter {
  Parameter(size_t rows, size_t columns, float start = 0) : value(rows, columns, start), gradient(rows, columns, 0) {}

  /// Uniform within 1 / sqrt(fan_in) of zero.
  static Parameter uniform(size_t rows, size_t columns, size_t fan_in, Random& random);

  Matrix value;
  Matrix gradient;  ///< Backward passes add to it, and an optimiser's step clears it.
};

using Parameters = std::vector<Parameter*>;

/// What batch norm does in a pass.
enum class Pass : std::uint8_t {
  training,    ///< Uses the batch's statistics, and updates the running ones.
  generated,   ///< The same with a second copy of the norm, so that generated input leaves the first alone.
  evaluation,  ///< Uses the running statistics.
};

/// What a backward pass needs and fills.
struct Backward {
  ConstView input;
  ConstView output;
  ConstView output_gradient;
  View input_gradient;              ///< Empty when nobody needs it.
  bool parameter_gradients = true;  ///< False when only the input's gradient is wanted.
};

/// Maps batches of rows to batches of rows, on all threads.
class Layer {
 public:
  virtual ~Layer() = default;

  virtual Extent output_extent() const = 0;
  virtual Parameters parameters() = 0;
  virtual void forward(ConstView input, View output, Pass pass) = 0;
  /// Differentiates the latest forward pass.
  virtual void backward(const Backward& batch) = 0;
  /// Appends what the evaluation pass computes.
  virtual void freeze(FrozenNetwork& network) const = 0;
};

}  // namespace hrrp::nn
