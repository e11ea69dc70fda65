#pragma once

#include <optional>
#include <vector>

#include "archive/bundle.h"
#include "nn/correlator.h"

namespace hrrp::nn {

/// A trained network reduced to what prediction needs: filterings with a bias and an activation.
/// Batch norm and pooling are folded into the weights. Safe to share between threads.
class FrozenNetwork {
 public:
  struct Scratch {
    Matrix even;
    Matrix odd;
    Buffer<float> padded;
  };

  void append(const Filtering& filtering, Matrix weights, Matrix bias, float leak);

  /// The mean of each channel over all positions.
  void append_average(Extent input);
  FrozenNetwork followed_by(const FrozenNetwork& next) const;
  FrozenNetwork take_last_step();

  size_t input_size() const { return steps_.front().filtering.input.size(); }
  size_t output_size() const { return steps_.back().filtering.output.size(); }
  size_t weight_count() const;
  const Matrix& last_weights() const { return steps_.back().weights; }
  const Matrix& last_bias() const { return steps_.back().bias; }

  /// On the calling thread. Allocates only while `scratch` grows. A row's result does not depend on its batch.
  void run(ConstView input, View output, Scratch& scratch) const;
  /// On all threads.
  Matrix run(ConstView input) const;

  void save(const BundleWriter& bundle) const;
  static FrozenNetwork load(const BundleReader& bundle, size_t input_size);

 private:
  struct Step {
    Filtering filtering;
    Matrix weights;
    Matrix bias;
    float leak;
    // One of the two: a dense step takes the batch as one product.
    std::optional<Correlator> correlator;
    Matrix spaced_weights;
    // Then the weights are one row, with a factor for each position.
    bool averages = false;
  };

  void run_block(ConstView input, View output, Scratch& scratch) const;

  std::vector<Step> steps_;
};

}  // namespace hrrp::nn
