#pragma once

#include <span>
#include <vector>

#include "core/buffer.h"
#include "hrrp/encoding.h"
#include "signal/fourier.h"
#include "signal/frame.h"

namespace hrrp {

/// Finds the Doppler frequency of the strongest cell in a frame's range-Doppler map, whose power is summed over
/// channels. Both axes of the map are padded to powers of two.
class DopplerSearch {
 public:
  struct Scratch {
    Buffer<float> offset;
    Buffer<float> by_doppler;
    Buffer<float> by_range;
    Buffer<float> powers;
    Buffer<float> steering;
    std::vector<Complex> series;
  };

  /// `window` has a weight for each sample. Only the cells of `gate` are searched.
  DopplerSearch(std::size_t chirps, Domain domain, std::vector<float> window, Gate gate);

  /// In radians a chirp, from -pi to pi. `background` is channels x samples. Allocates only while `scratch` grows.
  double strongest(const Frame& frame, std::span<const std::size_t> channels, std::span<const Complex> background,
                   Scratch& scratch) const;

 private:
  struct Peak {
    std::size_t doppler_bin;
    std::size_t range_bin;
  };

  kernels::SplitMatrix map_of(const Frame& frame, std::span<const std::size_t> channels,
                              std::span<const Complex> background, Scratch& scratch) const;
  Peak peak_of(const Frame& frame, std::span<const std::size_t> channels, std::span<const Complex> background,
               Scratch& scratch) const;
  void set_steering(std::size_t range_bin, bool complex, Scratch& scratch) const;
  double refine(double doppler, std::span<const Complex> series) const;

  std::size_t chirps_;
  Domain domain_;
  std::vector<float> window_;
  Gate gate_;
  std::vector<Complex> doppler_twiddles_;
  std::vector<Complex> range_twiddles_;     // None for values along range.
  std::vector<std::size_t> rows_;           // Of the map, that are searched.
  std::vector<std::size_t> mirrored_rows_;  // Of their negative frequencies.
  std::vector<Complex> centres_;            // What a sample gives to each range bin through the mean.
};

}  // namespace hrrp
