#include "data/diagnosis.h"

#include <fmt/format.h>

#include <set>
#include <unordered_set>

#include "core/error.h"
#include "core/random.h"
#include "core/statistics.h"
#include "core/text.h"
#include "signal/preprocessing.h"

namespace hrrp {
namespace {

constexpr double kEvenSkewness = 0.25;

std::vector<size_t> sample_of_valid(const Dataset& data) {
  std::vector<size_t> rows = evenly_spaced(all_rows(data.rows()), 256);
  std::erase_if(rows, [&](size_t row) { return !is_valid_profile(data.amplitudes[row]); });
  return rows;
}

double skewness(std::span<const float> values) {
  const double centre = mean(values);
  double sum = 0;
  for (const float value : values) sum += (value - centre) * square(value - centre);
  return sum / static_cast<double>(values.size()) / (std::pow(standard_deviation(values), 3) + 1e-300);
}

// The cells whose mean power is well above the median cell's, with a margin.
std::optional<Gate> suggested_gate(const Dataset& data) {
  const size_t cells = data.format.geometry.cells;
  std::vector<double> powers(cells);
  for (const size_t row : sample_of_valid(data)) {
    const double peak = std::ranges::max(data.amplitudes[row]);
    for (size_t i = 0; i < data.amplitudes.columns(); ++i) powers[i % cells] += square(data.amplitudes[row][i] / peak);
  }
  const double least = std::max(4 * median(powers), 1e-3 * powers[argmax(powers)]);
  std::vector<size_t> loud = all_rows(cells);
  std::erase_if(loud, [&](size_t cell) { return powers[cell] <= least; });
  if (cells < 512 || loud.empty() || 5 * (loud.back() - loud.front()) > cells) return std::nullopt;
  const size_t margin = std::max<size_t>((loud.back() - loud.front()) / 4, 8);
  const size_t offset = data.format.encoding.gate.value_or(Gate{}).begin;
  return Gate{offset + loud.front() - std::min(margin, loud.front()), offset + std::min(loud.back() + margin, cells)};
}

// Even the leakage of a transmitter spreads over neighbouring cells.
std::optional<std::string> doubt_about_edges(const Dataset& data) {
  const size_t cells = data.format.geometry.cells;
  if (data.format.encoding.gate || data.format.encoding.domain != Domain::range || data.format.geometry.channels > 1)
    return std::nullopt;
  std::vector<double> sums(cells);
  for (const size_t row : sample_of_valid(data)) {
    for (size_t cell = 0; cell < cells; ++cell) sums[cell] += data.amplitudes[row][cell];
  }
  const double inner = std::ranges::max(std::span(sums).subspan(1, cells - 2));
  const Gate gate{sums.front() > 8 * inner ? 1U : 0U, sums.back() > 8 * inner ? cells - 1 : cells};
  if (gate == Gate{0, cells}) return std::nullopt;
  return fmt::format(
      "the {} cell is {:.0f} times any other, like a column of angles or times. Leave it out with --gate {}, or keep "
      "it with --gate 0:{}",
      gate.begin > 0 ? "first" : "last", (gate.begin > 0 ? sums.front() : sums.back()) / inner, text_of(gate), cells);
}

// mean(p^2) / mean(p)^2 of the powers p: 1 for a steady tone, 2 for noise, and more where a few values stand out.
double kurtosis_of(std::span<const Complex> values) {
  double powers = 0;
  double squares = 0;
  for (const std::complex<double> value : values) {
    powers += std::norm(value);
    squares += square(std::norm(value));
  }
  return squares * static_cast<double>(values.size()) / (square(powers) + 1e-300);
}

// A smooth envelope has a spectrum that falls from its lowest frequencies. A tone is a peak that stands clear of those,
// though a transmitter's leakage may be louder still.
bool has_tone(std::span<const Complex> spectrum) {
  constexpr float kToneOverMedian = 15;  // In noise, the highest of a thousand such bins is about 6 times their median.
  constexpr size_t kLowestTone = 3;
  constexpr size_t kLeakageShare = 16;
  std::vector<float> powers(spectrum.size() / 2);
  for (size_t bin = 1; bin < powers.size(); ++bin)
    powers[bin] = std::max(std::norm(spectrum[bin]), std::norm(spectrum[spectrum.size() - bin]));
  const float least = kToneOverMedian * median(powers);
  return std::ranges::any_of(std::array{size_t{0}, spectrum.size() / kLeakageShare}, [&](size_t first) {
    const size_t peak = first + argmax(std::span(powers).subspan(first));
    return powers[peak] > least && peak >= std::max(kLowestTone, 2 * first);
  });
}

// Range cells have peaks, and samples have none until they are transformed.
bool look_like_samples(const Dataset& data, std::span<const size_t> rows) {
  // Of noise, with room for chance.
  constexpr double kFlatComplexKurtosis = 2.4;
  constexpr double kFlatRealKurtosis = 3.6;
  const size_t cells = data.format.geometry.cells;
  const bool complex = !data.complex_cells.empty();
  const Fourier fourier(cells, Fourier::Direction::forward);
  const std::vector<float> window = hamming_window(cells);
  std::vector<Complex> values(cells);
  std::vector<Complex> scratch;
  size_t telling = 0;
  for (const size_t row : rows) {
    const std::span<const float> amplitudes = data.amplitudes[row].first(cells);
    if (!complex && std::abs(skewness(amplitudes)) > kEvenSkewness) continue;
    for (size_t i = 0; i < cells; ++i) values[i] = complex ? as_complex(data.complex_cells[row])[i] : amplitudes[i];
    const Complex centre = std::reduce(values.begin(), values.end()) / static_cast<float>(cells);
    for (Complex& value : values) value -= centre;
    if (kurtosis_of(values) > (complex ? kFlatComplexKurtosis : kFlatRealKurtosis)) continue;
    for (size_t i = 0; i < cells; ++i) values[i] *= window[i];
    fourier.transform(values, scratch);
    telling += has_tone(values) ? 1 : 0;
  }
  return 2 * telling > rows.size();
}

// Rounding makes a flat top too, but then at least as many cells lie within a few steps below it. The step is a
// difference for counts, and a ratio for decibels.
bool is_clipped(std::span<const float> values) {
  constexpr std::ptrdiff_t kFlatCells = 3;
  constexpr double kSteps = 9.5;  // A parabola that falls under one step at 1 cell falls under nine at 3.
  const float peak = std::ranges::max(values);
  const std::ptrdiff_t at_peak = std::ranges::count(values, peak);
  if (at_peak < kFlatCells) return false;
  const std::set<float> levels(values.begin(), values.end());
  double difference = peak;
  double ratio = HUGE_VAL;
  double lower = 0;
  for (const double level : levels) {
    if (lower > 0) {
      difference = std::min(difference, level - lower);
      ratio = std::min(ratio, level / lower);
    }
    lower = level;
  }
  const double floor = std::min(peak - kSteps * difference, peak / std::pow(ratio, kSteps));
  return at_peak > std::ranges::count_if(values, [&](float value) { return value >= floor && value < peak; });
}

}  // namespace

void require_even_edges(const Dataset& data) {
  if (const std::optional<std::string> doubt = doubt_about_edges(data)) fail("{}", *doubt);
}

// Echoes stand out above a floor, so amplitudes are skewed upwards. Samples swing evenly about their mean.
std::optional<std::string> doubt_about_values(const Dataset& data) {
  const Encoding& encoding = data.format.encoding;
  const std::vector<size_t> rows = sample_of_valid(data);
  if (encoding.scale != Scale::linear || encoding.domain != Domain::range || rows.empty()) return std::nullopt;
  if (look_like_samples(data, rows)) {
    return "the values have no peaks until they are transformed, like the samples of a signal: give --domain beat if "
           "they are dechirped samples, or --domain frequency if they are a sweep";
  }
  std::vector<double> contrasts;
  std::vector<double> skews;
  std::vector<double> peaks;
  std::vector<double> swings;
  for (const size_t row : rows) {
    const std::span<const float> values = data.amplitudes[row];
    contrasts.push_back(standard_deviation(values) / mean(values));
    skews.push_back(std::abs(skewness(values)));
    peaks.push_back(std::ranges::max(values));
    swings.push_back(peaks.back() - std::ranges::min(values));
  }
  if (median(contrasts) > 0.4 || median(contrasts) == 0) return std::nullopt;
  if (median(skews) < kEvenSkewness) {
    return "the values swing evenly about a large mean, like the samples of a signal: if they are dechirped samples, "
           "give --domain beat";
  }
  if (median(peaks) < 200 && median(swings) > 15)
    return "the values have the low contrast of decibels: if they are, give --scale db";
  return std::nullopt;
}

std::vector<std::string> diagnose(const Dataset& data) {
  std::vector<std::string> invalid;
  std::vector<std::string> clipped;
  std::vector<std::string> repeated;
  std::unordered_set<std::uint64_t> seen;
  for (size_t row = 0; row < data.rows(); ++row) {
    const std::span<const float> values = data.amplitudes[row];
    if (!is_valid_profile(values)) {
      invalid.push_back(std::to_string(row));
      continue;
    }
    if (is_clipped(values)) clipped.push_back(std::to_string(row));
    if (!seen.insert(fingerprint(std::as_bytes(values))).second) repeated.push_back(std::to_string(row));
  }
  std::vector<std::string> problems;
  const auto add = [&](const std::vector<std::string>& rows, std::string_view what) {
    if (!rows.empty()) problems.push_back(fmt::format("{} {}: {}", counted(rows.size(), "row"), what, listed(rows, 5)));
  };
  if (const std::optional<std::string> doubt = doubt_about_values(data)) problems.push_back(*doubt);
  if (const std::optional<std::string> doubt = doubt_about_edges(data)) problems.push_back(*doubt);
  add(invalid, "empty (all zero) or not finite");
  add(clipped, "clipped, with three or more cells at the very same peak");
  add(repeated, "repeated from earlier");
  if (const std::optional<Gate> gate = suggested_gate(data)) {
    problems.push_back(fmt::format("the echo fills few of the {} cells; --gate {} would keep it and drop the rest",
                                   with_commas(data.format.geometry.cells), text_of(*gate)));
  }
  return problems;
}

}  // namespace hrrp
