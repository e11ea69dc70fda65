#pragma once

#include <array>

#include "kernels/normalization.h"
#include "nn/filter_bank.h"

namespace hrrp::nn {

/// Convolution, batch norm, optional average pooling by 2, and activation, fused into two passes each way.
/// The convolution has no bias, since batch norm would subtract it again.
class Stage final : public Layer {
 public:
  struct Options {
    size_t filters = 0;
    size_t width = 0;
    bool halves = true;
    float leak = kRelu;
  };

  Stage(Extent input, const Options& options, Random& random);

  Extent output_extent() const override;
  Parameters parameters() override;
  void forward(ConstView input, View output, Pass pass) override;
  void backward(const Backward& batch) override;
  void freeze(FrozenNetwork& network) const override;

 private:
  struct Moments {
    std::vector<float> mean;
    std::vector<float> variance;
  };
  struct Norm {
    explicit Norm(size_t channels);
    /// Rows: factor and offset, such that normalised = factor x + offset.
    Matrix coefficients(const Moments& moments) const;

    Parameter gain;
    Parameter shift;
    Moments running;
    size_t batches = 0;
  };

  Norm& active_norm() { return norms_[pass_ == Pass::generated ? 1 : 0]; }
  void clear_sums(size_t rows);
  float* sums_of(size_t row, size_t which);
  double total(size_t which, size_t channel) const;
  void measure_batch();

  FilterBank filters_;
  kernels::Pooling pooling_;
  std::array<Norm, 2> norms_;
  // The latest forward pass.
  Pass pass_ = Pass::training;
  Matrix convolved_;
  Moments used_;
  Matrix sums_;  // Two sums a channel for each chunk.
};

}  // namespace hrrp::nn
