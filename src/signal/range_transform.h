#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/buffer.h"
#include "hrrp/encoding.h"
#include "signal/fourier.h"

namespace hrrp {

/// Samples or sweeps into range cells: a Hamming window and a Fourier transform that keep the power of noise.
class RangeTransform {
 public:
  struct Scratch {
    Buffer<float> columns;
    std::vector<Complex> fourier;
  };

  RangeTransform(Domain domain, std::size_t samples);

  const std::vector<float>& window() const { return window_; }
  /// Each run of samples, in place. Allocates only while `scratch` grows.
  void apply(std::span<Complex> runs, Scratch& scratch) const;

 private:
  void apply_together(std::span<Complex> runs, Scratch& scratch) const;

  bool centred_;
  std::vector<float> window_;
  std::optional<Fourier> fourier_;  // Unless the length is a power of two.
  std::vector<Complex> twiddles_;
  std::vector<std::size_t> rows_;  // Where each cell lies after the transform.
};

}  // namespace hrrp
