#include "signal/integration.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/error.h"
#include "core/statistics.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

std::vector<Complex> or_zeros(std::vector<Complex> background, size_t size) {
  background.resize(size);
  return background;
}

}  // namespace

std::vector<Complex> mean_background(std::span<const Complex> rows, size_t size, const Encoding& encoding,
                                     bool has_phase) {
  if (rows.empty()) return {};
  require(rows.size() % size == 0, "the background has {} values, which are no whole number of profiles of {}",
          rows.size(), size);
  if (rows.size() == size) return {rows.begin(), rows.end()};
  const bool in_decibels = encoding.scale == Scale::db;
  const bool in_squares = encoding.scale == Scale::linear && !has_phase && encoding.chirps > 1;
  std::vector<std::complex<double>> sums(size);
  for (size_t i = 0; i < rows.size(); ++i) {
    const std::complex<double> value = rows[i];
    sums[i % size] += in_decibels  ? std::pow(10.0, value.real() * encoding.db_per_count / 10)
                      : in_squares ? square(value.real())
                                   : value;
  }
  std::vector<Complex> means;
  for (std::complex<double> value : sums) {
    value *= share(size, rows.size());
    if (in_squares) value = std::sqrt(value.real());
    if (in_decibels)
      value = 10 * std::log10(std::max(value.real(), std::numeric_limits<double>::min())) / encoding.db_per_count;
    means.emplace_back(value);
  }
  return means;
}

CoherentIntegrator::CoherentIntegrator(const Encoding& encoding, std::vector<size_t> channels, size_t all_channels,
                                       std::vector<float> window, Gate gate)
    : chirps_(encoding.chirps),
      samples_(window.size()),
      channels_(std::move(channels)),
      removes_static_(encoding.removes_static),
      background_(or_zeros(encoding.background, all_channels * samples_)),
      diff_background_(or_zeros(encoding.diff_background, samples_)) {
  if (chirps_ > 1) search_.emplace(chirps_, encoding.domain, std::move(window), gate);
}

void CoherentIntegrator::set_weights(double doppler, Scratch& scratch) const {
  const std::complex<double> turn = std::polar(1.0, -doppler);
  std::complex<double> weight = std::polar(share(1, chirps_), doppler * share(chirps_ - 1, 2));
  scratch.weights.resize(chirps_);
  for (Complex& own : scratch.weights) {
    own = Complex(weight);
    weight *= turn;
  }
}

// sum(w x) = sum(Re w x) + j sum(Im w x), so that real and complex samples take the same kernel.
void CoherentIntegrator::weigh(const Frame& frame, size_t channel, std::span<Complex> run, Scratch& scratch) const {
  if (chirps_ == 1) {
    const std::span<const float> x = frame.run(0, channel);
    for (size_t i = 0; i < samples_; ++i) run[i] = frame.is_complex() ? Complex(x[2 * i], x[2 * i + 1]) : x[i];
    return;
  }
  const size_t floats = frame.run(0, channel).size();
  scratch.sums.resize(2 * floats);
  const std::span<float> p = std::span(scratch.sums).first(floats);
  const std::span<float> q = std::span(scratch.sums).last(floats);
  kernels::weigh_runs(frame.runs(channel), scratch.weights.data(), p.data(), q.data());
  for (size_t i = 0; i < samples_; ++i)
    run[i] = frame.is_complex() ? Complex(p[2 * i] - q[2 * i + 1], p[2 * i + 1] + q[2 * i]) : Complex(p[i], q[i]);
}

std::span<const Complex> CoherentIntegrator::static_part(const Frame& frame, Scratch& scratch) const {
  set_weights(0, scratch);
  scratch.background.resize(background_.size());
  for (const size_t channel : channels_)
    weigh(frame, channel, std::span(scratch.background).subspan(channel * samples_, samples_), scratch);
  return scratch.background;
}

void CoherentIntegrator::sum_chirps(const Frame& frame, std::span<const Complex> background, std::vector<Complex>& runs,
                                    Scratch& scratch) const {
  set_weights(scratch.doppler, scratch);
  // The weights are conjugate about the middle, so their sum is real.
  double gain = 0;
  for (const Complex weight : scratch.weights) gain += weight.real();
  runs.resize(channels_.size() * samples_);
  for (size_t i = 0; i < channels_.size(); ++i) {
    const std::span<Complex> run = std::span(runs).subspan(i * samples_, samples_);
    weigh(frame, channels_[i], run, scratch);
    const std::span<float> parts(reinterpret_cast<float*>(run.data()), 2 * samples_);
    kernels::add_scaled(Frame(background, 1, samples_).run(0, channels_[i]), -static_cast<float>(gain), parts);
  }
}

void CoherentIntegrator::integrate(const Frame& frame, std::vector<Complex>& runs, Scratch& scratch) const {
  const std::span<const Complex> background = removes_static_ ? static_part(frame, scratch) : background_;
  scratch.doppler = search_ ? search_->strongest(frame, channels_, background, scratch.search) : 0;
  sum_chirps(frame, background, runs, scratch);
}

void CoherentIntegrator::integrate_diff(const Frame& frame, std::vector<Complex>& runs, Scratch& scratch) const {
  sum_chirps(frame, removes_static_ ? static_part(frame, scratch) : diff_background_, runs, scratch);
}

PowerIntegrator::PowerIntegrator(const Encoding& encoding)
    : scale_(encoding.scale),
      nepers_per_count_(static_cast<float>(encoding.db_per_count) * (std::numbers::ln10_v<float> / 20)),
      chirps_(encoding.chirps),
      removes_static_(encoding.removes_static) {
  std::vector<float> values;
  for (const Complex value : encoding.background) values.push_back(value.real());
  to_amplitudes(values, background_);
}

void PowerIntegrator::to_amplitudes(std::span<const float> values, std::vector<float>& amplitudes) const {
  amplitudes.assign(values.begin(), values.end());
  if (scale_ == Scale::power) kernels::compress(amplitudes, 0, -1);
  if (scale_ != Scale::db) return;
  for (float& value : amplitudes) value = std::exp(value * nepers_per_count_);
}

void PowerIntegrator::integrate(const Frame& frame, size_t channel, std::vector<float>& amplitudes,
                                Scratch& scratch) const {
  const size_t cells = frame.run(0, channel).size();
  if (chirps_ == 1) {
    to_amplitudes(frame.run(0, channel), amplitudes);
  } else {
    const auto weight = static_cast<float>(share(1, chirps_));
    scratch.mean.assign(cells, 0);
    for (size_t chirp = 0; removes_static_ && chirp < chirps_; ++chirp) {
      to_amplitudes(frame.run(chirp, channel), scratch.chirp);
      kernels::add_scaled(scratch.chirp, weight, scratch.mean);
    }
    amplitudes.assign(cells, 0);
    for (size_t chirp = 0; chirp < chirps_; ++chirp) {
      to_amplitudes(frame.run(chirp, channel), scratch.chirp);
      for (size_t i = 0; i < cells; ++i) amplitudes[i] += weight * square(scratch.chirp[i] - scratch.mean[i]);
    }
    for (float& value : amplitudes) value = std::sqrt(value);
  }
  for (size_t i = 0; !background_.empty() && i < cells; ++i) {
    const float empty = background_[channel * cells + i];
    const float excess = std::max(amplitudes[i] - empty, 0.0F);
    amplitudes[i] = scale_ == Scale::linear ? excess : std::sqrt(excess * (amplitudes[i] + empty));
  }
}

}  // namespace hrrp
