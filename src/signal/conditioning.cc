#include "signal/conditioning.h"

#include <algorithm>
#include <numbers>

#include "core/limits.h"
#include "core/statistics.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"
#include "signal/echo.h"
#include "signal/noise.h"

namespace hrrp {
namespace {

// Quantised noise has a zero here and there, but not this many in a row.
constexpr size_t kShortestBlank = 4;

// The logarithm of Rayleigh noise has its 10% point 8.18 dB under its median, and its 90% point 5.21 dB over it. The
// ratio of the two is 1.57, against 0.74 for linear noise and 1 for averaged noise.
constexpr double kLogNoiseSpanDb = 8.18 + 5.21;
constexpr double kLeastLogNoiseLean = 1.25;
constexpr size_t kQuietWindow = 8;

// Rayleigh amplitudes have their 10% point at 0.39 of their median. A static return holds it far higher.
constexpr float kSteadyRatio = 0.6F;

template <class Visit>
void for_each_blank(std::span<const float> amplitudes, const Visit& visit) {
  for (size_t begin = 0; begin < amplitudes.size(); ++begin) {
    size_t end = begin;
    while (end < amplitudes.size() && amplitudes[end] == 0) ++end;
    if (end - begin >= kShortestBlank) visit(begin, end);
    begin = end;
  }
}

void copy_without_zeros(std::span<const float> amplitudes, std::vector<float>& live) {
  live.reserve(amplitudes.size());
  live.clear();
  std::ranges::copy_if(amplitudes, std::back_inserter(live), [](float value) { return value > 0; });
}

void fill_blanks(std::span<float> amplitudes, std::vector<float>& powers) {
  copy_without_zeros(amplitudes, powers);
  if (powers.empty() || powers.size() + kShortestBlank > amplitudes.size()) return;
  const float peak = kernels::finite_maximum(powers);
  for (float& value : powers) value = square(value / peak);
  const float noise = estimate_noise_power(powers);
  Random random(0);
  for_each_blank(amplitudes, [&](size_t begin, size_t end) {
    const std::span<float> blank = amplitudes.subspan(begin, end - begin);
    add_noise(blank, noise, random);
    kernels::scale(blank, peak, blank);
  });
}

void remove_background(std::span<const float> background, std::span<float> amplitudes) {
  kernels::add_scaled(background, -kernels::dot(amplitudes, background), amplitudes);
  for (float& value : amplitudes) value = std::abs(value);
}

void remove_background(std::span<const float> pairs, std::span<float> amplitudes, std::span<Complex> cells) {
  const auto background = [&](size_t i) { return Complex(pairs[2 * i], pairs[2 * i + 1]); };
  std::complex<double> along = 0;
  for (size_t i = 0; i < cells.size(); ++i) along += cells[i] * std::conj(background(i));
  for (size_t i = 0; i < cells.size(); ++i) {
    cells[i] -= Complex(along) * background(i);
    amplitudes[i] = magnitude(cells[i]);
  }
}

// The cells of the quieter half of a row's windows, less their median. A window is judged with its neighbours, so that
// choosing it hardly bends its own values.
void add_quiet_cells(std::span<const float> values, std::vector<double>& deviations) {
  const size_t windows = values.size() / kQuietWindow;
  const auto window = [&](size_t i) { return values.subspan(i % windows * kQuietWindow, kQuietWindow); };
  std::vector<std::pair<float, size_t>> loudness;
  for (size_t i = 0; i < windows; ++i) {
    if (std::ranges::max(window(i)) > std::ranges::min(window(i)))
      loudness.emplace_back(
          kernels::sum(window(i + 1)) + kernels::sum(window(i)) + kernels::sum(window(i + windows - 1)), i);
  }
  std::ranges::sort(loudness);
  std::vector<double> quiet;
  for (const auto& [level, i] : std::span(loudness).first(loudness.size() / 2))
    quiet.insert(quiet.end(), window(i).begin(), window(i).end());
  if (quiet.empty()) return;
  const double centre = median(quiet);
  for (const double value : quiet) deviations.push_back(value - centre);
}

}  // namespace

void Conditioning::apply(std::span<float> amplitudes, std::span<Complex> cells, std::vector<float>& scratch) const {
  if (db_per_unit > 0) {
    // Far below the largest float, whatever the values.
    constexpr float kMostNepers = 60;
    const auto nepers = static_cast<float>(db_per_unit * std::numbers::ln10 / 20);
    for (float& value : amplitudes)
      value = value == 0 && fills_blanks ? 0 : std::exp(std::min(value * nepers, kMostNepers));
  }
  if (background.columns() == amplitudes.size()) remove_background(background[0], amplitudes);
  if (background.columns() == 2 * cells.size() && !cells.empty()) remove_background(background[0], amplitudes, cells);
  if (fills_blanks) fill_blanks(amplitudes, scratch);
  if (!is_valid_profile(amplitudes)) std::ranges::fill(amplitudes, 1.0F);
}

std::optional<Gate> cells_within_padding(ConstView amplitudes, Geometry geometry) {
  Gate live{geometry.cells, 0};
  const ConstView runs(amplitudes.data(), amplitudes.rows() * geometry.channels, geometry.cells);
  for (size_t run = 0; run < runs.rows(); ++run) {
    for (size_t cell = 0; cell < live.begin; ++cell) live.begin = runs[run][cell] > 0 ? cell : live.begin;
    for (size_t cell = geometry.cells; cell > live.end; --cell) live.end = runs[run][cell - 1] > 0 ? cell : live.end;
  }
  const size_t kept = live.end - live.begin;
  return kept >= kMinCells && kept + kShortestBlank <= geometry.cells ? std::optional(live) : std::nullopt;
}

double log_video_scale(ConstView amplitudes) {
  std::vector<double> deviations;
  for (size_t row = 0; row < amplitudes.rows(); ++row) add_quiet_cells(amplitudes[row], deviations);
  if (deviations.empty()) return 0;
  const double below = -select_quantile(deviations, 0.1);
  const double above = select_quantile(deviations, 0.9);
  if (!(above > 0 && below > kLeastLogNoiseLean * above)) return 0;
  const double db_per_unit = kLogNoiseSpanDb / (below + above);
  // A compressed image also leans this way, but its values would span more decibels than any receiver has.
  constexpr double kWidestVideoDb = 400;
  return db_per_unit * kernels::finite_maximum(amplitudes.values()) < kWidestVideoDb ? db_per_unit : 0;
}

bool has_blanks(ConstView amplitudes) {
  size_t blanked = 0;
  size_t on_floor = 0;
  std::vector<float> live;
  for (size_t row = 0; row < amplitudes.rows(); ++row) {
    size_t runs = 0;
    for_each_blank(amplitudes[row], [&](size_t /*begin*/, size_t /*end*/) { ++runs; });
    if (runs == 0) continue;
    ++blanked;
    copy_without_zeros(amplitudes[row], live);
    on_floor += has_noise_floor({live.data(), 1, live.size()}) ? 1 : 0;
  }
  return 20 * blanked > amplitudes.rows() && 2 * on_floor > blanked;
}

Matrix common_background(ConstView amplitudes, ConstView complex_cells) {
  const ConstView values = complex_cells.empty() ? amplitudes : complex_cells;
  Matrix columns = transposed(values);
  Matrix background(1, values.columns());
  for (size_t i = 0; i < columns.rows(); ++i) {
    std::span<float> column = columns[i];
    const float usual = complex_cells.empty() ? select_quantile(column, 0.5) : static_cast<float>(mean(column));
    background[0][i] = !complex_cells.empty() || select_quantile(column, 0.1) > kSteadyRatio * usual ? usual : 0;
  }
  kernels::normalize(background[0]);
  std::vector<float> shares;
  for (size_t row = 0; row < values.rows(); ++row)
    shares.push_back(square(kernels::dot(values[row], background[0])) / kernels::dot(values[row], values[row]));
  return median(shares) > 0.5F ? background : Matrix();
}

}  // namespace hrrp
