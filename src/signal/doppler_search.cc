#include "signal/doppler_search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/matrix.h"
#include "core/statistics.h"
#include "signal/column_transform.h"

namespace hrrp {
namespace {

constexpr double kFullCircle = 2 * std::numbers::pi;

}  // namespace

DopplerSearch::DopplerSearch(size_t chirps, Domain domain, std::vector<float> window, Gate gate)
    : chirps_(chirps),
      domain_(domain),
      window_(std::move(window)),
      gate_(gate),
      doppler_twiddles_(twiddles_for(chirps)) {
  if (domain == Domain::range) {
    rows_ = all_rows(doppler_twiddles_.size());
    return;
  }
  range_twiddles_ = twiddles_for(window_.size());
  const size_t bins = range_twiddles_.size();
  for (size_t bin = gate.begin * bins / window_.size(); bin * window_.size() < gate.end * bins; ++bin) {
    rows_.push_back(bit_reversed(bin, bins));
    mirrored_rows_.push_back(bit_reversed((bins - bin) % bins, bins));
  }
  // A sweep's inverse transform is its forward transform, backwards.
  if (domain == Domain::frequency) std::swap(rows_, mirrored_rows_);
  centres_.resize(bins);
  for (size_t i = 0; i < window_.size(); ++i) centres_[i] = window_[i] / static_cast<float>(window_.size());
  std::vector<Complex> scratch;
  Fourier(bins, Fourier::Direction::forward).transform(centres_, scratch);
}

// Of one complex channel, or of one or two real ones as a + j b. Along range, its rows are Doppler bins and its columns
// the gate's cells. After a transform, its rows are range bins and its columns Doppler bins.
kernels::SplitMatrix DopplerSearch::map_of(const Frame& frame, std::span<const size_t> channels,
                                           std::span<const Complex> background, Scratch& scratch) const {
  const size_t samples = window_.size();
  const size_t bins = doppler_twiddles_.size();
  const Gate loaded = domain_ == Domain::range ? gate_ : Gate{0, samples};
  const size_t count = loaded.end - loaded.begin;
  const size_t parts = frame.is_complex() ? 2 : 1;
  const Complex* first = &background[channels.front() * samples + loaded.begin];
  const Complex* last = &background[channels.back() * samples + loaded.begin];
  scratch.offset.resize(2 * count);
  for (size_t i = 0; i < count; ++i) {
    scratch.offset[i] = first[i].real();
    scratch.offset[count + i] = channels.size() == 2 ? last[i].real() : first[i].imag();
  }
  kernels::Runs runs = frame.runs(channels.front());
  runs.data += parts * loaded.begin;
  runs.length = parts * count;
  const kernels::SplitMatrix by_doppler = split_matrix(scratch.by_doppler, chirps_, bins, count);
  kernels::load_rows(runs, channels.size() == 2 ? frame.runs(channels.back()).data : nullptr, scratch.offset.data(),
                     by_doppler);
  kernels::transform_columns(by_doppler, doppler_twiddles_.data());
  if (domain_ == Domain::range) return by_doppler;
  const kernels::SplitMatrix by_range = split_matrix(scratch.by_range, samples, range_twiddles_.size(), bins);
  kernels::transpose(by_doppler, by_range);
  kernels::transform_columns(by_range, range_twiddles_.data(), {window_, domain_ == Domain::beat});
  return by_range;
}

// For real a and b, and z = a + j b, |Z(f)|^2 + |Z(-f)|^2 = 2 |A(f)|^2 + 2 |B(f)|^2. So two channels cost one
// transform.
DopplerSearch::Peak DopplerSearch::peak_of(const Frame& frame, std::span<const size_t> channels,
                                           std::span<const Complex> background, Scratch& scratch) const {
  const size_t bins = doppler_twiddles_.size();
  const size_t columns = domain_ == Domain::range ? gate_.end - gate_.begin : bins;
  const size_t size = rows_.size() * columns;
  const size_t together = frame.is_complex() || channels.size() == 1 ? 1 : 2;
  scratch.powers.resize(together * size);
  std::ranges::fill(scratch.powers, 0.0F);
  for (size_t i = 0; i < channels.size(); i += together) {
    const kernels::SplitMatrix map =
        map_of(frame, channels.subspan(i, std::min(together, channels.size() - i)), background, scratch);
    kernels::add_powers(map, rows_, scratch.powers.data());
    if (together == 2) kernels::add_powers(map, mirrored_rows_, &scratch.powers[size]);
  }
  // In bit-reversed order, the negative frequencies of each octave of places are that octave backwards.
  for (size_t row = 0; together == 2 && row < size; row += bins) {
    float* own = &scratch.powers[row];
    const float* mirrored = own + size;
    own[0] += mirrored[0];
    for (size_t octave = 1; octave < bins; octave *= 2) {
      for (size_t i = 0; i < octave; ++i) own[octave + i] += mirrored[2 * octave - 1 - i];
    }
  }
  const size_t at = kernels::place_of_largest(std::span(scratch.powers).first(size));
  if (domain_ == Domain::range) return {bit_reversed(at / columns, bins), gate_.begin + at % columns};
  return {bit_reversed(at % bins, bins), bit_reversed(rows_[at / bins], range_twiddles_.size())};
}

// Two vectors whose dot products with a run are the real and the imaginary part of one range bin.
void DopplerSearch::set_steering(size_t range_bin, bool complex, Scratch& scratch) const {
  const size_t samples = window_.size();
  const size_t parts = complex ? 2 : 1;
  scratch.steering.resize(2 * parts * samples);
  float* for_real = scratch.steering.data();
  float* for_imaginary = for_real + parts * samples;
  const Complex centre = domain_ == Domain::beat ? centres_[range_bin] : 0;
  for (size_t i = 0; i < samples; ++i) {
    const Complex turn = domain_ == Domain::range ? Complex(i == range_bin ? 1 : 0)
                                                  : range_twiddles_[(i * range_bin) & (range_twiddles_.size() - 1)];
    const float real = window_[i] * turn.real() - centre.real();
    const float imaginary = window_[i] * turn.imag() - centre.imag();
    for_real[parts * i] = real;
    for_imaginary[parts * i] = imaginary;
    if (!complex) continue;
    for_real[2 * i + 1] = -imaginary;
    for_imaginary[2 * i + 1] = real;
  }
}

// Between two bins a tone loses up to 3.9 dB. So the power is found at each quarter of a bin within one bin, and a
// parabola goes through the best three.
double DopplerSearch::refine(double doppler, std::span<const Complex> series) const {
  constexpr size_t kReach = 4;
  constexpr size_t kTrials = 2 * kReach + 1;
  using Trials = std::array<float, 12>;  // Whole vectors.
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
      for (size_t k = 0; k < real.size(); ++k) {  // Horner's rule.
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
  const Peak peak = peak_of(frame, channels, background, scratch);
  // The peak's cell in each chirp of each channel.
  const auto add_cells = [&](const kernels::Runs& runs, Complex* cells) {
    kernels::add_projections(runs, scratch.steering.data(), &scratch.steering[runs.length], cells);
  };
  scratch.series.resize(channels.size() * chirps_);
  set_steering(peak.range_bin, true, scratch);
  for (size_t i = 0; i < channels.size(); ++i) {
    Complex empty = 0;
    add_cells(Frame(background, 1, window_.size()).runs(channels[i]), &empty);
    std::fill_n(&scratch.series[i * chirps_], chirps_, -empty);
  }
  if (!frame.is_complex()) set_steering(peak.range_bin, false, scratch);
  for (size_t i = 0; i < channels.size(); ++i) add_cells(frame.runs(channels[i]), &scratch.series[i * chirps_]);
  return refine(kFullCircle * share(peak.doppler_bin, doppler_twiddles_.size()), scratch.series);
}

}  // namespace hrrp
