#pragma once

#include <complex>
#include <memory>
#include <span>
#include <vector>

namespace hrrp {

using Complex = std::complex<float>;

/// The unscaled discrete Fourier transform of any length, in n log n time. Safe to share between threads.
class Fourier {
 public:
  enum class Direction : bool { forward, inverse };

  Fourier(std::size_t size, Direction direction);

  /// In place. Allocates only while `scratch` grows.
  void transform(std::span<Complex> values, std::vector<Complex>& scratch) const;

 private:
  class Plan;

  std::shared_ptr<Plan> plan_;
  // For lengths with a prime factor above 5, by Bluestein's method.
  std::vector<Complex> chirp_;
  std::vector<Complex> filter_;
};

/// The symmetric Hamming window, scaled to a mean square of 1 so that it keeps the power of noise.
std::vector<float> hamming_window(std::size_t size);

}  // namespace hrrp
