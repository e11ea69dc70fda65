#include "signal/range_transform.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/vector.h"
#include "signal/column_transform.h"

namespace hrrp {

RangeTransform::RangeTransform(Domain domain, std::size_t samples)
    : centred_(domain == Domain::beat), window_(hamming_window(samples)) {
  kernels::scale(window_, 1 / std::sqrt(static_cast<float>(samples)), window_);
  if (!std::has_single_bit(samples)) {
    fourier_.emplace(samples, centred_ ? Fourier::Direction::forward : Fourier::Direction::inverse);
    return;
  }
  twiddles_ = twiddles_for(samples);
  // A sweep's inverse transform is its forward transform, backwards.
  for (std::size_t cell = 0; cell < samples; ++cell)
    rows_.push_back(bit_reversed(centred_ ? cell : (samples - cell) % samples, samples));
}

void RangeTransform::apply_together(std::span<Complex> runs, Scratch& scratch) const {
  constexpr std::size_t kNarrowestVector = 4;
  const std::size_t samples = window_.size();
  const std::size_t count = runs.size() / samples;
  const std::size_t columns = (count + kNarrowestVector - 1) / kNarrowestVector * kNarrowestVector;
  scratch.columns.resize(2 * columns * samples);
  std::ranges::fill(scratch.columns, 0.0F);
  const kernels::SplitMatrix matrix{scratch.columns.data(), samples, columns, 2 * columns};
  for (std::size_t run = 0; run < count; ++run) {
    for (std::size_t i = 0; i < samples; ++i) {
      matrix.real(i)[run] = runs[run * samples + i].real();
      matrix.imaginary(i)[run] = runs[run * samples + i].imag();
    }
  }
  kernels::transform_columns(matrix, twiddles_.data(), {window_, centred_});
  for (std::size_t run = 0; run < count; ++run) {
    for (std::size_t i = 0; i < samples; ++i)
      runs[run * samples + i] = {matrix.real(rows_[i])[run], matrix.imaginary(rows_[i])[run]};
  }
}

void RangeTransform::apply(std::span<Complex> runs, Scratch& scratch) const {
  if (!fourier_) return apply_together(runs, scratch);
  const std::size_t samples = window_.size();
  for (; !runs.empty(); runs = runs.subspan(samples)) {
    std::complex<double> sum = 0;
    for (std::size_t i = 0; centred_ && i < samples; ++i) sum += runs[i];
    const Complex level(sum / static_cast<double>(samples));
    for (std::size_t i = 0; i < samples; ++i)
      runs[i] = {(runs[i].real() - level.real()) * window_[i], (runs[i].imag() - level.imag()) * window_[i]};
    fourier_->transform(runs.first(samples), scratch.fourier);
  }
}

}  // namespace hrrp
