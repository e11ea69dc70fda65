#include "signal/decoder.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/error.h"
#include "core/limits.h"
#include "core/statistics.h"
#include "core/table.h"
#include "core/text.h"
#include "kernels/vector.h"
#include "signal/interpolation.h"

namespace hrrp {
namespace {

template <class Value>
struct Named {
  std::string_view name;
  Value value;
};

constexpr std::array<Named<Scale>, 3> kScales{{{"linear", Scale::linear}, {"power", Scale::power}, {"db", Scale::db}}};
constexpr std::array<Named<Domain>, 3> kDomains{
    {{"range", Domain::range}, {"frequency", Domain::frequency}, {"beat", Domain::beat}}};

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

std::string_view name_of(Scale scale) { return kScales[static_cast<size_t>(scale)].name; }
std::string_view name_of(Domain domain) { return kDomains[static_cast<size_t>(domain)].name; }
Scale parse_scale(std::string_view name) { return find_named(kScales, lower_case(name), "scale").value; }
Domain parse_domain(std::string_view name) { return find_named(kDomains, lower_case(name), "domain").value; }

Gate parse_gate(std::string_view text) {
  const std::vector<std::string_view> ends = split(text, ':');
  const auto cell = [&](std::string_view end) {
    const double value = parse_number(trim(end)).value_or(-1);
    require(ends.size() == 2 && value >= 0 && value <= kMaxCells && value == std::floor(value),
            "a gate is two cell numbers, as in 100:356, and not \"{}\"", text);
    return static_cast<size_t>(value);
  };
  const Gate gate{cell(ends.front()), cell(ends.back())};
  require(gate.begin < gate.end, "the gate {} ends before it begins", text);
  return gate;
}

std::string text_of(Gate gate) { return fmt::format("{}:{}", gate.begin, gate.end); }

Decoder::Decoder(const Encoding& encoding, Geometry stored, bool complex, double cell_m, std::optional<Grid> target)
    : encoding_(encoding),
      stored_(stored),
      complex_(complex),
      own_cells_(encoding.domain == Domain::beat && !complex ? stored.cells / 2 : stored.cells),
      grid_(target.value_or(Grid{own_cells_, cell_m})),
      gate_(encoding.gate.value_or(Gate{0, grid_.cells})) {
  require(stored.cells <= kMaxCells, "profiles have {} cells; the limit is {}", stored.cells, kMaxCells);
  require(stored.channels <= kMaxChannels, "profiles have {} channels; the limit is {}", stored.channels, kMaxChannels);
  require(encoding.scale == Scale::linear || (!complex && encoding.domain == Domain::range),
          "--scale {} is for real values along range, and these are {}", name_of(encoding.scale),
          complex ? "complex" : "to be transformed");
  if (cell_m > 0 && grid_.cell_m > 0 && std::abs(grid_.cell_m / cell_m - 1) > 1e-4) step_ = grid_.cell_m / cell_m;
  require(step_ > 0.01 && step_ < 100, "cells of {} m cannot be resampled to cells of {} m", cell_m, grid_.cell_m);
  require(resamples() || own_cells_ == grid_.cells,
          "profiles have {} cells, and {} were expected. If they are in columns, give --axes cells,rows; if the cells "
          "are of another size, give --cell-m in training and here",
          own_cells_, grid_.cells);
  require(gate_.begin < gate_.end || grid_.cells == 0, "the gate {} ends before it begins", text_of(gate_));
  require(gate_.end <= grid_.cells, "the gate {} reaches beyond the {} cells", text_of(gate_), grid_.cells);
  require(std::min(own_cells_, geometry().cells) >= kMinCells, "profiles have {} cells, and at least {} are needed",
          std::min(own_cells_, geometry().cells), kMinCells);
  if (encoding.domain == Domain::range) return;
  fourier_.emplace(stored.cells,
                   encoding.domain == Domain::beat ? Fourier::Direction::forward : Fourier::Direction::inverse);
  window_ = hamming_window(stored.cells);
  kernels::scale(window_, 1 / std::sqrt(static_cast<float>(stored.cells)), window_);
}

bool Decoder::is_identity() const {
  return encoding_.scale == Scale::linear && !fourier_ && !resamples() && geometry() == stored_;
}

void Decoder::compress(Scratch& scratch) const {
  if (!fourier_) return;
  std::complex<double> level = 0;
  if (encoding_.domain == Domain::beat) {
    for (const Complex value : scratch.cells) level += value;
    level /= static_cast<double>(stored_.cells);
  }
  for (size_t i = 0; i < stored_.cells; ++i) scratch.cells[i] = (scratch.cells[i] - Complex(level)) * window_[i];
  fourier_->transform(scratch.cells, scratch.fourier);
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
  const size_t first = encoding_.gate || stored_.channels > 1 ? 0 : loudest_window(own, covered);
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

void Decoder::finish_complex(size_t channel, std::span<float> amplitudes, std::span<Complex> cells,
                             Scratch& scratch) const {
  const size_t kept = geometry().cells;
  compress(scratch);
  if (!cells.empty()) std::copy_n(&scratch.cells[gate_.begin], kept, &cells[channel * kept]);
  scratch.amplitudes.resize(own_cells_);
  for (size_t i = 0; i < own_cells_; ++i) {
    const Complex value = scratch.cells[i];
    scratch.amplitudes[i] = static_cast<float>(std::sqrt(square<double>(value.real()) + square<double>(value.imag())));
  }
  finish(amplitudes.subspan(channel * kept, kept), scratch);
}

bool Decoder::decode(std::span<const Complex> values, std::span<float> amplitudes, Scratch& scratch,
                     std::span<Complex> cells) const {
  for (size_t channel = 0; channel < stored_.channels; ++channel) {
    const std::span<const Complex> own = values.subspan(channel * stored_.cells, stored_.cells);
    scratch.cells.assign(own.begin(), own.end());
    finish_complex(channel, amplitudes, cells, scratch);
  }
  return true;
}

void Decoder::decode(std::span<const Complex> values, std::span<Complex> cells, Scratch& scratch) const {
  scratch.cells.assign(values.begin(), values.end());
  compress(scratch);
  std::copy_n(&scratch.cells[gate_.begin], cells.size(), cells.begin());
}

bool Decoder::decode(std::span<const float> values, std::span<float> amplitudes, Scratch& scratch,
                     std::span<Complex> cells) const {
  if (!fourier_ && encoding_.scale != Scale::db && kernels::has_negative(values)) return false;
  for (size_t channel = 0; channel < stored_.channels; ++channel) {
    const std::span<const float> own = values.subspan(channel * stored_.cells, stored_.cells);
    const std::span<float> result = amplitudes.subspan(channel * geometry().cells, geometry().cells);
    if (fourier_) {
      scratch.cells.assign(own.begin(), own.end());
      finish_complex(channel, amplitudes, cells, scratch);
      continue;
    }
    scratch.amplitudes.assign(own.begin(), own.end());
    if (encoding_.scale == Scale::power) kernels::compress(scratch.amplitudes, 0, -1);
    if (encoding_.scale == Scale::db) {
      for (float& value : scratch.amplitudes) value = std::exp(value * (std::numbers::ln10_v<float> / 20));
    }
    finish(result, scratch);
  }
  return true;
}

}  // namespace hrrp
