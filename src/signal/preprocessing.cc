#include "signal/preprocessing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/vector.h"
#include "signal/noise.h"

namespace hrrp {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

// With a peak of 1, no power of the profile overflows.
void scale_to_peak(std::span<const float> amplitudes, Preprocessor::Scratch& scratch) {
  scratch.scaled.resize(amplitudes.size());
  scratch.peak = kernels::finite_maximum(amplitudes);
  kernels::scale(amplitudes, 1 / scratch.peak, scratch.scaled);
}

// Fills the scratch with the scaled profile and its squares. Returns the noise power on that scale.
float measure(std::span<const float> amplitudes, Preprocessor::Scratch& scratch) {
  scale_to_peak(amplitudes, scratch);
  scratch.powers.resize(amplitudes.size());
  std::ranges::copy(scratch.scaled, scratch.powers.begin());
  kernels::compress(scratch.powers, 0, 1);
  return estimate_noise_power(scratch.powers);
}

float share_of(float noise_power, std::span<const float> powers) {
  return noise_power * static_cast<float>(powers.size()) / kernels::sum(powers);
}

}  // namespace

std::string Preprocessing::describe() const {
  const char* centred = alignment == Alignment::echo ? "centred on the echo" : "centred on the centre of gravity";
  std::string text = alignment == Alignment::none ? "not aligned" : centred;
  if (removes_floor) text += ", noise floor removed";
  if (log2_exponent != 0) text += fmt::format(", amplitudes to the power {}", std::ldexp(1.0, log2_exponent));
  return smooths ? text + ", smoothed" : text;
}

bool is_valid_profile(std::span<const float> amplitudes) {
  return kernels::finite_maximum(amplitudes) >= std::numeric_limits<float>::min();
}

std::vector<size_t> valid_rows(ConstView amplitudes) {
  std::vector<char> is_valid(amplitudes.rows());
  parallel_chunks(amplitudes.rows(), 2048, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) is_valid[row] = is_valid_profile(amplitudes[row]) ? 1 : 0;
  });
  std::vector<size_t> rows = all_rows(amplitudes.rows());
  std::erase_if(rows, [&](size_t row) { return is_valid[row] == 0; });
  return rows;
}

float noise_share(std::span<const float> amplitudes, Preprocessor::Scratch& scratch) {
  const float noise_power = measure(amplitudes, scratch);
  return share_of(noise_power, scratch.powers);
}

Preprocessor::Preprocessor(Geometry geometry, const Preprocessing& steps)
    : geometry_(geometry), steps_(steps), positions_(3, geometry.size()) {
  for (size_t i = 0; i < geometry.size(); ++i) {
    const size_t cell = i % geometry.cells;
    positions_[0][i] = static_cast<float>(cell + 1);
    positions_[1][i] = static_cast<float>(std::cos(kTurn * share(cell, geometry.cells)));
    positions_[2][i] = static_cast<float>(std::sin(kTurn * share(cell, geometry.cells)));
  }
}

// How many cells to move right.
size_t Preprocessor::shift(Scratch& scratch, float noise_power) const {
  if (steps_.alignment == Alignment::none) return 0;
  const size_t cells = geometry_.cells;
  double centre = 0;  // Counted from 1.
  if (steps_.alignment == Alignment::gravity) {
    centre = kernels::dot(scratch.scaled, positions_[0]) / kernels::sum(scratch.scaled);
  } else {
    // The weights are the amplitudes above three times the noise power, or above the mean where the contrast is low.
    scratch.mixed.resize(scratch.scaled.size());
    std::ranges::copy(scratch.scaled, scratch.mixed.begin());
    const float mean_power = kernels::sum(scratch.powers) / static_cast<float>(scratch.powers.size());
    kernels::compress(scratch.mixed, std::sqrt(std::min(3 * noise_power, std::max(mean_power, 0.5F))), 0);
    const double angle =
        std::atan2(kernels::dot(scratch.mixed, positions_[2]), kernels::dot(scratch.mixed, positions_[1]));
    centre = 1 + (angle / kTurn + 1) * static_cast<double>(cells);
  }
  return (2 * cells + (cells + 1) / 2 - round_to_size(std::clamp(centre, 1.0, 2.0 * static_cast<double>(cells)))) %
         cells;
}

void Preprocessor::smooth(std::span<float> channel, Buffer<float>& copy) const {
  copy.resize(geometry_.cells + 2);
  copy.front() = channel.front();
  copy.back() = channel.back();
  std::ranges::copy(channel, copy.begin() + 1);
  for (size_t i = 0; i < channel.size(); ++i) channel[i] = 6 * copy[i + 1] + copy[i] + copy[i + 2];
}

void Preprocessor::transform(float noise_power, std::span<float> result, Scratch& scratch) const {
  const size_t moved = scratch.shift = shift(scratch, noise_power);
  kernels::compress(scratch.scaled, steps_.removes_floor ? std::sqrt(2 * noise_power) : 0, steps_.log2_exponent);
  const auto [cells, channels] = geometry_;
  for (size_t c = 0; c < channels; ++c) {
    const std::span<float> channel = std::span(scratch.scaled).subspan(c * cells, cells);
    if (steps_.smooths) smooth(channel, scratch.mixed);
    for (size_t cell = 0; cell < cells - moved; ++cell) result[(cell + moved) * channels + c] = channel[cell];
    for (size_t cell = 0; cell < moved; ++cell) result[cell * channels + c] = channel[cells - moved + cell];
  }
  scratch.length = std::sqrt(kernels::dot(result, result));
  kernels::normalize(result);
}

float Preprocessor::apply(std::span<const float> amplitudes, std::span<float> result, Scratch& scratch) const {
  const float noise_power = measure(amplitudes, scratch);
  transform(noise_power, result, scratch);
  return share_of(noise_power, scratch.powers);
}

float Preprocessor::noise_if_needed(std::span<const float> amplitudes, Scratch& scratch) const {
  if (steps_.removes_floor || steps_.alignment == Alignment::echo) return measure(amplitudes, scratch);
  scale_to_peak(amplitudes, scratch);
  return 0;
}

std::span<const float> Preprocessor::apply(std::span<const float> amplitudes, Scratch& scratch) const {
  scratch.result.resize(amplitudes.size());
  transform(noise_if_needed(amplitudes, scratch), scratch.result, scratch);
  return scratch.result;
}

void Preprocessor::apply(ConstView amplitudes, View results) const {
  Scratch scratch;
  for (size_t row = 0; row < amplitudes.rows(); ++row)
    transform(noise_if_needed(amplitudes[row], scratch), results[row], scratch);
}

Matrix Preprocessor::apply(ConstView amplitudes) const {
  Matrix result(amplitudes.rows(), amplitudes.columns());
  parallel_chunks(amplitudes.rows(), 256,
                  [&](size_t begin, size_t end) { apply(amplitudes.slice(begin, end), result.slice(begin, end)); });
  return result;
}

}  // namespace hrrp
