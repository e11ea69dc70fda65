#include "signal/decoder.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.h"
#include "core/limits.h"
#include "core/matrix.h"
#include "core/statistics.h"
#include "kernels/vector.h"
#include "signal/conditioning.h"
#include "signal/interpolation.h"

namespace hrrp {
namespace {

// The first of the `length` neighbouring cells that hold the most energy.
size_t loudest_window(std::span<const float> amplitudes, size_t length) {
  double gain = 0;
  double best = 0;
  size_t first = 0;
  for (size_t start = 1; start + length <= amplitudes.size(); ++start) {
    gain += square<double>(amplitudes[start + length - 1]) - square<double>(amplitudes[start - 1]);
    if (gain > best) {
      best = gain;
      first = start;
    }
  }
  return first;
}

}  // namespace

// With a phase difference p = 2 pi spacing sin(angle), diff / sum = tan(p / 2).
double slope_of(const Antennas& antennas) { return std::numbers::pi * antennas.spacing; }

Decoder::Decoder(const Encoding& encoding, Geometry stored, bool complex, double cell_m, std::optional<Grid> target)
    : encoding_(encoding),
      stored_(stored),
      complex_(complex),
      channels_(stored.channels / std::max<size_t>(encoding.chirps, 1)),
      own_cells_(encoding.domain == Domain::beat && !complex ? stored.cells / 2 : stored.cells),
      grid_(target.value_or(Grid{own_cells_, cell_m, stored.cells})),
      gate_(encoding.gate.value_or(Gate{0, grid_.cells})) {
  if (cell_m > 0 && grid_.cell_m > 0 && std::abs(grid_.cell_m / cell_m - 1) > 1e-4) step_ = grid_.cell_m / cell_m;
  require(step_ > 0.01 && step_ < 100, "cells of {} m cannot be resampled to cells of {} m", cell_m, grid_.cell_m);
  check_sizes();
  check_encoding();
  const bool has_phase = complex || encoding.domain != Domain::range;
  encoding_.background = mean_background(encoding.background, channels_ * stored.cells, encoding, has_phase);
  encoding_.diff_background = mean_background(encoding.diff_background, stored.cells, encoding, true);
  if (!has_phase) {
    power_.emplace(encoding_);
    return;
  }
  if (encoding.domain != Domain::range) transform_.emplace(encoding.domain, stored.cells);
  const std::optional<Antennas>& antennas = encoding.antennas;
  coherent_.emplace(encoding_, antennas ? std::vector{antennas->a, antennas->b} : all_rows(channels_), channels_,
                    transform_ ? transform_->window() : std::vector<float>(stored.cells, 1),
                    resamples() ? Gate{0, own_cells_} : gate_);
}

void Decoder::check_sizes() const {
  require(channels_ > 0 && channels_ * encoding_.chirps == stored_.channels,
          "a row has {} runs of cells, which are not the channels of {} chirps", stored_.channels, encoding_.chirps);
  require(stored_.cells <= kMaxCells, "profiles have {} cells; the limit is {}", stored_.cells, kMaxCells);
  require(channels_ <= kMaxChannels, "profiles have {} channels; the limit is {}", channels_, kMaxChannels);
  require(encoding_.chirps <= kMaxChirps, "frames have {} chirps; the limit is {}", encoding_.chirps, kMaxChirps);
  const bool same_length = grid_.samples == 0 || grid_.samples == stored_.cells;
  require(same_length || resamples() || encoding_.domain == Domain::range,
          "rows have {} values a channel, and {} were expected, to be transformed with --domain {}. Give the values as "
          "the training data had them, and not transformed",
          stored_.cells, grid_.samples, name_of(encoding_.domain));
  require(resamples() || own_cells_ == grid_.cells,
          "profiles have {} cells, and {} were expected. If they are in columns, give --axes cells,rows; if the cells "
          "are of another size, give --cell-m in training and here",
          own_cells_, grid_.cells);
  require(encoding_.background.empty() || (same_length && !resamples()),
          "these profiles are of another size than those of the background");
  require(gate_.begin < gate_.end || grid_.cells == 0, "the gate {} ends before it begins", text_of(gate_));
  require(gate_.end <= grid_.cells, "the gate {} reaches beyond the {} cells", text_of(gate_), grid_.cells);
  require(std::min(own_cells_, geometry().cells) >= kMinCells, "profiles have {} cells, and at least {} are needed",
          std::min(own_cells_, geometry().cells), kMinCells);
}

void Decoder::check_encoding() const {
  const bool has_phase = complex_ || encoding_.domain != Domain::range;
  require(encoding_.scale == Scale::linear || !has_phase, "--scale {} is for real values along range, and these are {}",
          name_of(encoding_.scale), complex_ ? "complex" : "to be transformed");
  require(std::isnormal(encoding_.db_per_count) && encoding_.db_per_count > 0, "a count cannot be {} dB",
          encoding_.db_per_count);
  require(!encoding_.removes_static || encoding_.chirps > 1,
          "--background frame needs several chirps a frame; name their axis, as in --axes rows,chirps,cells");
  require(!encoding_.removes_static || encoding_.background.empty(),
          "removing a frame's static part leaves no background to subtract; give one or the other");
  for (const std::vector<Complex>* background : {&encoding_.background, &encoding_.diff_background}) {
    for (const Complex value : *background) {
      if (!std::isfinite(value.real()) || !std::isfinite(value.imag()))
        fail("the background has a value that is not finite");
      if (!complex_ && value.imag() != 0) fail("the background is complex, and these values are real");
      if (!has_phase && encoding_.scale != Scale::db && value.real() < 0)
        fail("the background has negative amplitudes");
    }
  }
  if (!encoding_.antennas) return;
  const Antennas& antennas = *encoding_.antennas;
  require(antennas.a != antennas.b && std::max(antennas.a, antennas.b) < channels_,
          "--antennas {} must be two different channels, counted from 0, and there are {}", text_of(antennas),
          channels_);
  require(std::isnormal(antennas.spacing) && antennas.spacing > 0,
          "--antennas needs --spacing, their distance in wavelengths, such as 0.5");
  require(has_phase, "--antennas needs a phase: complex values, or real samples with --domain beat");
  require(!resamples(), "the cells of two antennas must be of the training data's size, {} m", grid_.cell_m);
}

bool Decoder::is_identity() const {
  return encoding_.scale == Scale::linear && !transform_ && !resamples() && geometry() == stored_ &&
         encoding_.background.empty();
}

// Cells beyond the end of the recording get its median, which stands for the noise floor.
void Decoder::resample(std::span<float> amplitudes, Scratch& scratch) const {
  const std::span<const float> own = scratch.amplitudes;
  if (std::isnan(kernels::finite_maximum(own))) {
    std::ranges::fill(amplitudes, std::nanf(""));
    return;
  }
  scratch.sorted.assign(own.begin(), own.end());
  const float floor = select_quantile(scratch.sorted, 0.5);
  const size_t covered = round_to_size(step_ * static_cast<double>(grid_.cells));
  const size_t first = encoding_.gate || geometry().channels > 1 ? 0 : loudest_window(own, covered);
  // A coarser cell gets the mean power of the finer cells in it.
  const size_t samples = round_to_size(std::ceil(step_));
  for (size_t cell = 0; cell < amplitudes.size(); ++cell) {
    double power = 0;
    for (size_t i = 0; i < samples; ++i) {
      const double within_cell = share(2 * i + 1, 2 * samples) - 0.5;
      const double place = static_cast<double>(first) + (static_cast<double>(gate_.begin + cell) + within_cell) * step_;
      power += square<double>(place < static_cast<double>(own.size()) ? interpolate(own, place) : floor);
    }
    amplitudes[cell] = static_cast<float>(std::sqrt(power / static_cast<double>(samples)));
  }
}

void Decoder::finish(std::span<float> amplitudes, Scratch& scratch) const {
  if (resamples()) {
    resample(amplitudes, scratch);
  } else {
    std::copy_n(&scratch.amplitudes[gate_.begin], amplitudes.size(), amplitudes.begin());
  }
}

void Decoder::decode_with_phase(const Frame& frame, std::span<float> amplitudes, Scratch& scratch,
                                std::span<Complex> cells) const {
  if (!coherent_) fail("the values are complex, and real ones were expected");
  coherent_->integrate(frame, scratch.runs, scratch.coherent);
  for (size_t i = 0; encoding_.antennas && i < stored_.cells; ++i) {
    const Complex a = scratch.runs[i];
    const Complex b = scratch.runs[stored_.cells + i];
    scratch.runs[i] = a + b;
    scratch.runs[stored_.cells + i] = {b.imag() - a.imag(), a.real() - b.real()};
  }
  if (transform_) transform_->apply(scratch.runs, scratch.transform);
  const size_t kept = geometry().cells;
  scratch.amplitudes.resize(own_cells_);
  for (size_t channel = 0; channel < geometry().channels; ++channel) {
    const std::span<Complex> run = std::span(scratch.runs).subspan(channel * stored_.cells, stored_.cells);
    if (!cells.empty()) std::copy_n(&run[gate_.begin], kept, &cells[channel * kept]);
    std::ranges::transform(run.first(own_cells_), scratch.amplitudes.begin(), magnitude);
    finish(amplitudes.subspan(channel * kept, kept), scratch);
  }
}

bool Decoder::decode(std::span<const Complex> values, std::span<float> amplitudes, Scratch& scratch,
                     std::span<Complex> cells) const {
  decode_with_phase({values, encoding_.chirps, stored_.cells}, amplitudes, scratch, cells);
  return true;
}

bool Decoder::decode(std::span<const float> values, std::span<float> amplitudes, Scratch& scratch,
                     std::span<Complex> cells) const {
  const Frame frame(values, encoding_.chirps, stored_.cells);
  if (!power_) {
    decode_with_phase(frame, amplitudes, scratch, cells);
    return true;
  }
  if (encoding_.scale != Scale::db && kernels::has_negative(values)) return false;
  for (size_t channel = 0; channel < channels_; ++channel) {
    power_->integrate(frame, channel, scratch.amplitudes, scratch.power);
    finish(amplitudes.subspan(channel * geometry().cells, geometry().cells), scratch);
  }
  return true;
}

void Decoder::decode_diff(std::span<const Complex> values, std::span<Complex> cells, Scratch& scratch) const {
  if (!encoding_.antennas && coherent_) {
    coherent_->integrate_diff({values, encoding_.chirps, stored_.cells}, scratch.runs, scratch.coherent);
    if (transform_) transform_->apply(scratch.runs, scratch.transform);
  }
  const std::span<Complex> run = std::span(scratch.runs).last(stored_.cells);
  std::copy_n(&run[gate_.begin], cells.size(), cells.begin());
}

}  // namespace hrrp
