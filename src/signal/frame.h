#pragma once

#include <complex>
#include <cstddef>
#include <span>

#include "kernels/spectrum.h"

namespace hrrp {

/// The values of one row: chirps x channels x samples, real or complex.
class Frame {
 public:
  Frame(std::span<const float> values, std::size_t chirps, std::size_t samples)
      : values_(values), chirps_(chirps), chirp_floats_(values.size() / chirps), run_floats_(samples) {}
  Frame(std::span<const std::complex<float>> values, std::size_t chirps, std::size_t samples)
      : Frame({reinterpret_cast<const float*>(values.data()), 2 * values.size()}, chirps, 2 * samples) {
    is_complex_ = true;
  }

  bool is_complex() const { return is_complex_; }
  /// The samples of one chirp and channel. A complex sample is two floats.
  std::span<const float> run(std::size_t chirp, std::size_t channel) const {
    return values_.subspan(chirp * chirp_floats_ + channel * run_floats_, run_floats_);
  }
  /// Those of all the chirps.
  kernels::Runs runs(std::size_t channel) const {
    return {run(0, channel).data(), chirps_, run_floats_, chirp_floats_};
  }

 private:
  std::span<const float> values_;
  std::size_t chirps_;
  std::size_t chirp_floats_;
  std::size_t run_floats_;
  bool is_complex_ = false;
};

}  // namespace hrrp
