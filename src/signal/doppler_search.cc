#include "signal/doppler_search.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "core/statistics.h"
#include "kernels/spectrum.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

constexpr double kFullCircle = 2 * std::numbers::pi;

std::vector<Complex> twiddles_for(size_t size) {
  std::vector<Complex> twiddles(std::bit_ceil(size));
  for (size_t k = 0; k < twiddles.size(); ++k)
    twiddles[k] = Complex(std::polar(1.0, -kFullCircle * share(k, twiddles.size())));
  return twiddles;
}

size_t bit_reversed(size_t index, size_t size) {
  size_t reversed = 0;
  for (; size > 1; size /= 2, index /= 2) reversed = 2 * reversed + index % 2;
  return reversed;
}

// Rows from `filled` on are zeros. An odd number of cache lines a row spreads a column over all the cache's sets.
kernels::SplitMatrix split_matrix(Buffer<float>& memory, size_t filled, size_t rows, size_t columns) {
  constexpr size_t kLine = 16;
  const size_t stride = ((2 * columns + kLine - 1) / kLine | 1U) * kLine;
  memory.resize(rows * stride);
  std::ranges::fill(std::span(memory).subspan(filled * stride), 0.0F);
  return {memory.data(), rows, columns, stride};
}

}  // namespace

DopplerSearch::DopplerSearch(size_t chirps, Domain domain, std::vector<float> window, Gate gate)
    : chirps_(chirps),
      domain_(domain),
      window_(std::move(window)),
      gate_(gate),
      doppler_twiddles_(twiddles_for(chirps)) {
  if (domain == Domain::range) return;
  range_twiddles_ = twiddles_for(window_.size());
  const size_t bins = range_twiddles_.size();
  for (size_t bin = gate.begin * bins / window_.size(); bin * window_.size() < gate.end * bins; ++bin) {
    // A sweep's inverse transform is its forward transform, backwards.
    gated_rows_.push_back(bit_reversed(domain == Domain::beat ? bin : (bins - bin) % bins, bins));
  }
}

// Along range, the powers are Doppler bins x gated cells. After a transform they are gated rows x Doppler bins.
void DopplerSearch::add_map(const Frame& frame, size_t channel, const Complex* background, Scratch& scratch) const {
  const size_t samples = window_.size();
  const size_t bins = doppler_twiddles_.size();
  const Gate loaded = domain_ == Domain::range ? gate_ : Gate{0, samples};
  const size_t parts = frame.is_complex() ? 2 : 1;
  const kernels::SplitMatrix by_doppler = split_matrix(scratch.by_doppler, chirps_, bins, loaded.end - loaded.begin);
  for (size_t chirp = 0; chirp < chirps_; ++chirp) {
    kernels::load_row(frame.run(chirp, channel).subspan(parts * loaded.begin, parts * by_doppler.columns),
                      background + loaded.begin, window_.data(), domain_ == Domain::beat, by_doppler, chirp);
  }
  kernels::transform_columns(by_doppler, doppler_twiddles_.data());
  if (domain_ == Domain::range) return kernels::add_powers(by_doppler, scratch.powers.data());
  const kernels::SplitMatrix by_range = split_matrix(scratch.by_range, samples, range_twiddles_.size(), bins);
  kernels::transpose(by_doppler, by_range);
  kernels::transform_columns(by_range, range_twiddles_.data());
  for (size_t i = 0; i < gated_rows_.size(); ++i)
    kernels::add_powers({by_range.real(gated_rows_[i]), 1, bins, 0}, &scratch.powers[i * bins]);
}

DopplerSearch::Peak DopplerSearch::peak_of(std::span<const float> powers) const {
  // Where a value is not finite, any peak will do.
  const size_t at =
      static_cast<size_t>(std::ranges::find(powers, kernels::finite_maximum(powers)) - powers.begin()) % powers.size();
  const size_t bins = doppler_twiddles_.size();
  const size_t cells = gate_.end - gate_.begin;
  if (domain_ == Domain::range) return {bit_reversed(at / cells, bins), gate_.begin + at % cells};
  return {bit_reversed(at % bins, bins), bit_reversed(gated_rows_[at / bins], range_twiddles_.size())};
}

// Two vectors whose dot products with a run are the real and the imaginary part of one range bin.
void DopplerSearch::set_steering(size_t range_bin, bool complex, Scratch& scratch) const {
  const size_t samples = window_.size();
  const auto weight = [&](size_t i) {
    if (domain_ == Domain::range) return Complex(i == range_bin ? 1 : 0);
    return window_[i] * range_twiddles_[(i * range_bin) & (range_twiddles_.size() - 1)];
  };
  Complex centre = 0;
  for (size_t i = 0; domain_ == Domain::beat && i < samples; ++i) centre += weight(i);
  centre /= static_cast<float>(samples);
  const size_t parts = complex ? 2 : 1;
  scratch.steering.resize(2 * parts * samples);
  float* for_real = scratch.steering.data();
  float* for_imaginary = for_real + parts * samples;
  for (size_t i = 0; i < samples; ++i) {
    const Complex own = weight(i) - centre;
    for_real[parts * i] = own.real();
    for_imaginary[parts * i] = own.imag();
    if (!complex) continue;
    for_real[2 * i + 1] = -own.imag();
    for_imaginary[2 * i + 1] = own.real();
  }
}

// Between two bins a tone loses up to 3.9 dB. So the power is found at each quarter of a bin within one bin, and a
// parabola goes through the best three.
double DopplerSearch::refine(double doppler, std::span<const Complex> series) const {
  constexpr size_t kReach = 4;
  constexpr size_t kTrials = 2 * kReach + 1;
  using Trials = std::array<float, kTrials>;
  const double step = kFullCircle / static_cast<double>(kReach * doppler_twiddles_.size());
  const double first = doppler - kReach * step;
  Trials cosines{};
  Trials sines{};
  for (size_t k = 0; k < kTrials; ++k) {
    cosines[k] = std::cos(static_cast<float>(first + static_cast<double>(k) * step));
    sines[k] = std::sin(static_cast<float>(first + static_cast<double>(k) * step));
  }
  std::array<double, kTrials> powers{};
  for (; !series.empty(); series = series.subspan(chirps_)) {
    Trials real{};
    Trials imaginary{};
    for (const Complex value : series.first(chirps_)) {
      for (size_t k = 0; k < kTrials; ++k) {  // Horner's rule.
        const float turned = real[k] * cosines[k] - imaginary[k] * sines[k];
        imaginary[k] = real[k] * sines[k] + imaginary[k] * cosines[k] + value.imag();
        real[k] = turned + value.real();
      }
    }
    for (size_t k = 0; k < kTrials; ++k) powers[k] += square<double>(real[k]) + square<double>(imaginary[k]);
  }
  const size_t best = 1 + argmax(std::span(powers).subspan(1, kTrials - 2));
  const double curvature = 2 * powers[best] - powers[best - 1] - powers[best + 1];
  const double shift =
      curvature > 0 ? std::clamp((powers[best + 1] - powers[best - 1]) / (2 * curvature), -1.0, 1.0) : 0;
  return std::remainder(first + (static_cast<double>(best) + shift) * step, kFullCircle);
}

double DopplerSearch::strongest(const Frame& frame, std::span<const size_t> channels,
                                std::span<const Complex> background, Scratch& scratch) const {
  const size_t samples = window_.size();
  const size_t bins = doppler_twiddles_.size();
  scratch.powers.resize(bins * (domain_ == Domain::range ? gate_.end - gate_.begin : gated_rows_.size()));
  std::ranges::fill(scratch.powers, 0.0F);
  for (const size_t channel : channels) add_map(frame, channel, &background[channel * samples], scratch);
  const Peak peak = peak_of(scratch.powers);

  // The peak's cell in each chirp of each channel.
  const auto bin_of = [&](std::span<const float> run) {
    return Complex(kernels::dot(run, scratch.steering),
                   kernels::dot(run, std::span(scratch.steering).last(run.size())));
  };
  scratch.series.resize(channels.size() * chirps_);
  set_steering(peak.range_bin, true, scratch);
  for (size_t i = 0; i < channels.size(); ++i)
    std::fill_n(&scratch.series[i * chirps_], chirps_, -bin_of(Frame(background, 1, samples).run(0, channels[i])));
  if (!frame.is_complex()) set_steering(peak.range_bin, false, scratch);
  for (size_t i = 0; i < channels.size(); ++i) {
    for (size_t chirp = 0; chirp < chirps_; ++chirp)
      scratch.series[i * chirps_ + chirp] += bin_of(frame.run(chirp, channels[i]));
  }
  return refine(kFullCircle * share(peak.doppler_bin, bins), scratch.series);
}

}  // namespace hrrp
