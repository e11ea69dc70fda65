#include "signal/fourier.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <unsupported/Eigen/FFT>

#include "core/statistics.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

// The least length from `size` up with no prime factor above 5.
std::size_t fast_size(std::size_t size) {
  for (size = std::max<std::size_t>(size, 2);; ++size) {
    std::size_t rest = size;
    for (const std::size_t factor : {2U, 3U, 5U}) {
      while (rest % factor == 0) rest /= factor;
    }
    if (rest == 1) return size;
  }
}

}  // namespace

// Eigen makes its tables in the first transform. At a fast size it only reads them after that.
class Fourier::Plan {
 public:
  Plan(std::size_t size, bool inverse) : size_(static_cast<Eigen::Index>(size)), inverse_(inverse) {
    fft_.SetFlag(Eigen::FFT<float>::Unscaled);
    std::vector<Complex> zeros(2 * size);
    run(zeros.data(), &zeros[size]);
  }

  void run(const Complex* input, Complex* output) {
    if (inverse_) return fft_.inv(output, input, size_);
    fft_.fwd(output, input, size_);
  }

 private:
  Eigen::FFT<float> fft_;
  Eigen::Index size_;
  bool inverse_;
};

// With the chirp c_k = exp(-+ i pi k^2 / n), the transform is c (c x convolved with conj(c)).
Fourier::Fourier(std::size_t size, Direction direction) {
  const bool direct = fast_size(size) == size;
  const std::size_t padded = direct ? size : fast_size(2 * size - 1);
  const bool inverse = direction == Direction::inverse;
  plan_ = std::make_shared<Plan>(padded, direct && inverse);
  if (direct) return;
  std::vector<Complex> kernel(padded);
  for (std::size_t k = 0; k < size; ++k) {
    chirp_.emplace_back(std::polar(1.0, (inverse ? 1 : -1) * std::numbers::pi * share(k * k % (2 * size), size)));
    kernel[k] = kernel[(padded - k) % padded] = std::conj(chirp_[k]) / static_cast<float>(padded);
  }
  filter_.resize(padded);
  plan_->run(kernel.data(), filter_.data());
}

void Fourier::transform(std::span<Complex> values, std::vector<Complex>& scratch) const {
  if (chirp_.empty()) {
    scratch.assign(values.begin(), values.end());
    plan_->run(scratch.data(), values.data());
    return;
  }
  const std::size_t padded = filter_.size();
  scratch.assign(2 * padded, 0);
  Complex* signal = scratch.data();
  Complex* spectrum = signal + padded;
  for (std::size_t k = 0; k < values.size(); ++k) signal[k] = values[k] * chirp_[k];
  plan_->run(signal, spectrum);
  // The inverse transform is the conjugate of the forward transform of the conjugate.
  for (std::size_t k = 0; k < padded; ++k) spectrum[k] = std::conj(spectrum[k] * filter_[k]);
  plan_->run(spectrum, signal);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = std::conj(signal[k]) * chirp_[k];
}

std::vector<float> hamming_window(std::size_t size) {
  std::vector<float> window(size, 1);
  for (std::size_t i = 0; size > 1 && i < size; ++i) {
    window[i] = static_cast<float>(0.54 - 0.46 * std::cos(2 * std::numbers::pi * share(i, size - 1)));
  }
  kernels::scale(window, std::sqrt(static_cast<float>(size) / kernels::dot(window, window)), window);
  return window;
}

}  // namespace hrrp
