#include "signal/fourier.h"

#include <kiss_fft.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>

#include "core/statistics.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

std::size_t fast_size(std::size_t size) {
  return static_cast<std::size_t>(kiss_fft_next_fast_size(static_cast<int>(size)));
}

void run(kiss_fft_state* plan, const Complex* input, Complex* output) {
  kiss_fft(plan, reinterpret_cast<const kiss_fft_cpx*>(input), reinterpret_cast<kiss_fft_cpx*>(output));
}

}  // namespace

// With the chirp c_k = exp(-+ i pi k^2 / n), the transform is c (c x convolved with conj(c)).
Fourier::Fourier(std::size_t size, Direction direction) {
  const bool direct = fast_size(size) == size;
  const std::size_t padded = direct ? size : fast_size(2 * size - 1);
  const bool inverse = direction == Direction::inverse;
  plan_.reset(kiss_fft_alloc(static_cast<int>(padded), direct && inverse ? 1 : 0, nullptr, nullptr), std::free);
  if (direct) return;
  std::vector<Complex> kernel(padded);
  for (std::size_t k = 0; k < size; ++k) {
    chirp_.emplace_back(std::polar(1.0, (inverse ? 1 : -1) * std::numbers::pi * share(k * k % (2 * size), size)));
    kernel[k] = kernel[(padded - k) % padded] = std::conj(chirp_[k]) / static_cast<float>(padded);
  }
  filter_.resize(padded);
  run(plan_.get(), kernel.data(), filter_.data());
}

void Fourier::transform(std::span<Complex> values, std::vector<Complex>& scratch) const {
  if (chirp_.empty()) {
    scratch.assign(values.begin(), values.end());
    run(plan_.get(), scratch.data(), values.data());
    return;
  }
  const std::size_t padded = filter_.size();
  scratch.assign(2 * padded, 0);
  Complex* signal = scratch.data();
  Complex* spectrum = signal + padded;
  for (std::size_t k = 0; k < values.size(); ++k) signal[k] = values[k] * chirp_[k];
  run(plan_.get(), signal, spectrum);
  // The inverse transform is the conjugate of the forward transform of the conjugate.
  for (std::size_t k = 0; k < padded; ++k) spectrum[k] = std::conj(spectrum[k] * filter_[k]);
  run(plan_.get(), spectrum, signal);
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
