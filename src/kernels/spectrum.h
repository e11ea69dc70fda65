// Many Fourier transforms at once, one in each lane of a vector.
#pragma once

#include <complex>
#include <cstddef>
#include <span>

namespace hrrp::kernels {

/// A complex matrix. Each row holds its real parts and then its imaginary parts, and rows lie `stride` floats apart.
struct SplitMatrix {
  float* data;
  std::size_t rows;
  std::size_t columns;
  std::size_t stride;

  float* real(std::size_t row) const { return data + row * stride; }
  float* imaginary(std::size_t row) const { return real(row) + columns; }
};

/// row = (x - offset - m) window, where m is the mean of x - offset if `centred`, and else 0. `x` has one float for
/// each column, or a real and an imaginary part.
void load_row(std::span<const float> x, const std::complex<float>* offset, const float* window, bool centred,
              const SplitMatrix& matrix, std::size_t row);

/// The forward transform of each column in place, with the frequencies in bit-reversed order. The rows are a power of
/// two, and twiddles[k] = exp(-2 pi j k / rows).
void transform_columns(const SplitMatrix& matrix, const std::complex<float>* twiddles);

/// Fills the first `source.columns` rows of `target`.
void transpose(const SplitMatrix& source, const SplitMatrix& target);

/// powers += |matrix|^2, row after row with no gaps.
void add_powers(const SplitMatrix& matrix, float* powers);

}  // namespace hrrp::kernels
