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

/// Runs of `length` floats that lie `stride` apart.
struct Runs {
  const float* data;
  std::size_t count;
  std::size_t length;
  std::size_t stride;
};

/// Row i becomes run i less `offset`, which is laid out as a row. A run has a real and an imaginary part for each
/// column, or else only the real parts. Then `imaginary` may point to like runs of imaginary parts.
void load_rows(const Runs& runs, const float* imaginary, const float* offset, const SplitMatrix& matrix);

/// What is done to the first rows of each column before it is transformed: (x - mean) window, or x window.
struct Taper {
  std::span<const float> window;
  bool centred = false;
};

/// The forward transform of each column in place, with the frequencies in bit-reversed order. The rows are a power of
/// two, and twiddles[k] = exp(-2 pi j k / rows).
void transform_columns(const SplitMatrix& matrix, const std::complex<float>* twiddles, const Taper& taper = {});

/// Fills the first `source.columns` rows of `target`.
void transpose(const SplitMatrix& source, const SplitMatrix& target);

/// powers += |matrix|^2 for the listed rows, one after another with no gaps.
void add_powers(const SplitMatrix& matrix, std::span<const std::size_t> rows, float* powers);

/// The place of the first largest value. With a NaN among them, any place.
std::size_t place_of_largest(std::span<const float> x);

/// p = the sum of the runs times the real parts of their weights, and q the same with the imaginary parts.
void weigh_runs(const Runs& runs, const std::complex<float>* weights, float* p, float* q);

/// results[i] += (run i . p, run i . q).
void add_projections(const Runs& runs, const float* p, const float* q, std::complex<float>* results);

}  // namespace hrrp::kernels
