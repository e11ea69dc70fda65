#include "data/data_statistics.h"

#include <fmt/format.h>

#include <numbers>

#include "core/statistics.h"
#include "signal/preprocessing.h"

namespace hrrp {
namespace {

// The rows that are looked at, and how many of them must show something.
constexpr size_t kSampleRows = 128;
constexpr size_t kFewestTelling = 16;

// Noise can take this much of the training profiles' contrast, and a clearer echo can add this much. Decibels or powers
// in place of amplitudes change it more.
constexpr double kLostContrast = 2.5;
constexpr double kGainedContrast = 2;

// A cell of noise passes 6 times the median amplitude once in 10^10, and at 12 times it the noise moves y / s little.
constexpr float kEchoOverMedian = 6;
constexpr float kClearOverMedian = 12;
// Loud cells are within 10 dB of the peak.
constexpr float kPeakOverLoud = 3;
// Cells this far apart hold different scatterers, and mostly the same target. The quartile leaves out those that do
// not.
constexpr size_t kGlintLag = 3;
constexpr double kGlintQuantile = 0.25;

// Inside the beam, diff is weaker than sum. Twice its power, and ten times the training data's share, is no target.
constexpr double kSwappedGain = 2;
constexpr double kSwappedChange = 10;
constexpr double kTolerablePhaseDegrees = 20;
// Several targets spread up to some ten times as far as one. Degrees for radians are a factor of 57.
constexpr double kWidestSpread = 25;
constexpr double kNarrowestSpread = 0.08;
// Targets that overlap fully have up to about twice the glint of one alone, and only narrower targets have less.
constexpr double kMostGlint = 3.2;
constexpr double kLeastGlint = 0.5;
// Slopes that differ by less move no target out of its lane.
constexpr double kTolerableSlopeChange = 1.5;

constexpr std::array kOptionalStatistics{std::pair("glint_m", &DataStatistics::glint_m),
                                         std::pair("slope", &DataStatistics::slope),
                                         std::pair("diff_gain", &DataStatistics::diff_gain)};

double median_if_telling(std::vector<double> values) {
  return values.size() < kFewestTelling ? 0 : select_quantile(values, 0.5);
}

void measure_across_range(const Dataset& data, DataStatistics& statistics) {
  if (!data.columns.contains("range_m") || !data.columns.contains("slope")) return;
  std::vector<double> spreads;
  std::vector<double> glints;
  std::vector<double> slopes;
  size_t glinting_rows = 0;
  for (const size_t row : evenly_spaced(all_rows(data.rows()), kSampleRows)) {
    const std::span<const float> amplitudes = data.amplitudes[row];
    const float peak = std::ranges::max(amplitudes);
    const float floor = median(std::vector(amplitudes.begin(), amplitudes.end()));
    const double slope = data.columns.at("slope").number(row);
    if (!(peak > kEchoOverMedian * floor) || !std::isnormal(slope)) continue;
    const auto place_of = [&](size_t cell) {
      const double range = data.columns.at("range_m").number(row) + static_cast<double>(cell) * data.format.grid.cell_m;
      return range * (as_complex(data.diff[row])[cell] / as_complex(data.sum[row])[cell]).real() / slope;
    };
    std::vector<double> places;
    const size_t glints_before = glints.size();
    for (size_t cell = 0; cell < amplitudes.size(); ++cell) {
      if (kPeakOverLoud * amplitudes[cell] >= peak) places.push_back(place_of(cell));
      if (cell < kGlintLag || !(std::min(amplitudes[cell], amplitudes[cell - kGlintLag]) > kClearOverMedian * floor))
        continue;
      if (const double glint = std::abs(place_of(cell) - place_of(cell - kGlintLag)); std::isfinite(glint))
        glints.push_back(glint);
    }
    if (const double spread = standard_deviation(places); std::isnormal(spread)) spreads.push_back(spread);
    glinting_rows += glints.size() > glints_before ? 1 : 0;
    slopes.push_back(std::abs(slope));
  }
  statistics.spread_m = median_if_telling(spreads);
  statistics.slope = median_if_telling(slopes);
  if (glinting_rows >= kFewestTelling) statistics.glint_m = select_quantile(glints, kGlintQuantile);
}

// In each row's loudest cell, if that is an echo.
double diff_gain_of(const Dataset& data) {
  std::vector<double> gains;
  std::vector<double> amplitudes(data.amplitudes.columns());
  for (const size_t row : evenly_spaced(all_rows(data.rows()), kSampleRows)) {
    const std::span<const Complex> sum = as_complex(data.sum[row]);
    const std::span<const Complex> diff = as_complex(data.diff[row]);
    std::ranges::transform(sum, diff, amplitudes.begin(),
                           [](Complex s, Complex d) { return std::max(std::abs(s), std::abs(d)); });
    const size_t peak = argmax(amplitudes);
    if (!std::isfinite(mean(amplitudes)) || amplitudes[peak] <= kEchoOverMedian * median(amplitudes)) continue;
    if (const auto gain = square<double>(std::abs(diff[peak]) / std::abs(sum[peak])); std::isnormal(gain))
      gains.push_back(gain);
  }
  return median_if_telling(gains);
}

// Squaring the ratios makes both sides of the beam agree. Noise has no direction, and cancels.
std::optional<double> phase_of(const Dataset& data) {
  std::complex<double> direction = 0;
  double size = 0;
  for (const size_t row : evenly_spaced(all_rows(data.rows()), kSampleRows)) {
    std::complex<double> own = 0;
    for (size_t cell = 0; cell < data.amplitudes.columns(); ++cell) {
      own += square(std::complex<double>(as_complex(data.diff[row])[cell]) *
                    std::conj(std::complex<double>(as_complex(data.sum[row])[cell])));
    }
    if (!std::isnormal(std::abs(own))) continue;
    direction += own / std::abs(own);
    ++size;
  }
  return std::abs(direction) > size / 2 ? std::optional(std::arg(direction) / 2) : std::nullopt;
}

// Another radar rightly has another slope. It is wrong if the training data's slope would give targets a more usual
// width.
std::optional<std::string> doubt_about_slope(const DataStatistics& own, const DataStatistics& other) {
  const double widening = other.glint_m / own.glint_m;
  if (!std::isnormal(widening)) return std::nullopt;
  const double change = other.slope / own.slope;
  const double usual = std::sqrt(kMostGlint * kLeastGlint);
  if (std::max(change, 1 / change) > kTolerableSlopeChange &&
      std::abs(std::log(widening * change / usual)) < std::abs(std::log(widening / usual))) {
    return fmt::format(
        "the slope is {:.3g}, and the training data's was {:.3g}; with it, targets seem {:.2g} times as wide as in "
        "training. Check slope, which is diff / sum for each radian (radians, not degrees)",
        other.slope, own.slope, widening);
  }
  if (widening > kLeastGlint && widening < kMostGlint) return std::nullopt;
  return fmt::format(
      "targets seem {:.2g} times as wide as in training. Unless they are, check slope, range_m and the gain of diff; "
      "angles are in radians",
      widening);
}

std::optional<std::string> doubt_about_channels(const DataStatistics& own, const DataStatistics& other) {
  if (other.diff_gain > std::max(kSwappedGain, kSwappedChange * own.diff_gain)) {
    return fmt::format(
        "diff is {:.0f} dB louder than sum, so the two may be swapped; inside the beam, sum is the louder",
        10 * std::log10(other.diff_gain));
  }
  if (own.phase && other.phase) {
    const double degrees =
        std::abs(std::remainder(*other.phase - *own.phase, std::numbers::pi)) * 180 / std::numbers::pi;
    if (degrees > kTolerablePhaseDegrees)
      return fmt::format(
          "the phase of diff against sum is {:.0f} degrees from the training data's; correct it, or train on such data",
          degrees);
  }
  if (const double ratio = other.spread_m / own.spread_m;
      std::isnormal(ratio) && (ratio > kWidestSpread || ratio < kNarrowestSpread)) {
    return fmt::format(
        "these scenes spread {:.3g} m across range, and the training targets {:.3g} m; angle must be in radians, and "
        "slope for each radian",
        other.spread_m, own.spread_m);
  }
  return doubt_about_slope(own, other);
}

}  // namespace

DataStatistics DataStatistics::of(ConstView amplitudes) {
  std::vector<double> contrasts;
  for (const size_t row : evenly_spaced(all_rows(amplitudes.rows()), kSampleRows)) {
    if (is_valid_profile(amplitudes[row]))
      contrasts.push_back(standard_deviation(amplitudes[row]) / mean(amplitudes[row]));
  }
  if (contrasts.size() < kFewestTelling) return {};
  return {{select_quantile(contrasts, 0.02), select_quantile(contrasts, 0.5), select_quantile(contrasts, 0.98)}};
}

DataStatistics DataStatistics::of(const Dataset& data) {
  DataStatistics statistics = of(data.amplitudes);
  if (!data.is_monopulse() || data.rows() < kFewestTelling) return statistics;
  measure_across_range(data, statistics);
  if (data.angle_only) return statistics;
  statistics.contrast = {};  // Complex values have only one scale, and an empty scene has no contrast.
  statistics.phase = phase_of(data);
  statistics.diff_gain = diff_gain_of(data);
  return statistics;
}

DataStatistics DataStatistics::load(const BundleReader& bundle) {
  DataStatistics statistics{.spread_m = bundle.number("spread_m")};
  std::ranges::copy(bundle.numbers("contrast", statistics.contrast.size()), statistics.contrast.begin());
  if (bundle.has("phase")) statistics.phase = bundle.number("phase");
  for (const auto& [key, member] : kOptionalStatistics) {
    if (bundle.has(key)) statistics.*member = bundle.number(key);
  }
  return statistics;
}

void DataStatistics::save(const BundleWriter& bundle) const {
  bundle.numbers("contrast", contrast);
  bundle.number("spread_m", spread_m);
  if (phase) bundle.number("phase", *phase);
  for (const auto& [key, member] : kOptionalStatistics) {
    if (this->*member != 0) bundle.number(key, this->*member);
  }
}

std::optional<std::string> DataStatistics::doubt_about(const DataStatistics& other) const {
  if (std::optional<std::string> doubt = doubt_about_channels(*this, other)) return doubt;
  const double usual = other.contrast[1];
  if (contrast[1] == 0 || usual == 0 || (usual > contrast[0] / kLostContrast && usual < kGainedContrast * contrast[2]))
    return std::nullopt;
  return fmt::format(
      "these profiles have a contrast of {:.2g}, and the training profiles {:.2g} to {:.2g}. The model takes values on "
      "the scale that it was trained on (amplitude, power or dB), and converts them itself",
      usual, contrast[0], contrast[2]);
}

}  // namespace hrrp
