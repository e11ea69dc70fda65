#include "data/data_statistics.h"

#include <fmt/format.h>

#include <numbers>

#include "core/statistics.h"
#include "signal/preprocessing.h"

namespace hrrp {
namespace {

constexpr size_t kFewestTelling = 16;

double spread_across_range(const Dataset& data) {
  if (!data.columns.contains("range_m") || !data.columns.contains("slope")) return 0;
  std::vector<double> spreads;
  for (const size_t row : evenly_spaced(all_rows(data.rows()), 128)) {
    const std::span<const float> amplitudes = data.amplitudes[row];
    const float peak = std::ranges::max(amplitudes);
    if (!(peak > 6 * median(std::vector(amplitudes.begin(), amplitudes.end())))) continue;  // Only noise.
    std::vector<double> places;
    for (size_t cell = 0; cell < amplitudes.size(); ++cell) {
      if (3 * amplitudes[cell] < peak) continue;
      const double range = data.columns.at("range_m").number(row) + static_cast<double>(cell) * data.format.grid.cell_m;
      places.push_back(range * (as_complex(data.diff[row])[cell] / as_complex(data.sum[row])[cell]).real() /
                       data.columns.at("slope").number(row));
    }
    if (const double spread = standard_deviation(places); std::isnormal(spread)) spreads.push_back(spread);
  }
  return spreads.size() < kFewestTelling ? 0 : median(spreads);
}

}  // namespace

DataStatistics DataStatistics::of(ConstView amplitudes) {
  std::vector<double> contrasts;
  for (const size_t row : evenly_spaced(all_rows(amplitudes.rows()), 128)) {
    if (is_valid_profile(amplitudes[row]))
      contrasts.push_back(standard_deviation(amplitudes[row]) / mean(amplitudes[row]));
  }
  if (contrasts.size() < kFewestTelling) return {};
  return {{select_quantile(contrasts, 0.02), select_quantile(contrasts, 0.5), select_quantile(contrasts, 0.98)}};
}

// Squaring the ratios makes both sides of the beam agree. Noise has no direction, and cancels.
DataStatistics DataStatistics::of(const Dataset& data) {
  DataStatistics statistics = of(data.amplitudes);
  if (!data.is_monopulse() || data.rows() < kFewestTelling) return statistics;
  statistics.spread_m = spread_across_range(data);
  if (data.angle_only) return statistics;
  statistics.contrast = {};  // Complex values have only one scale, and an empty scene has no contrast.
  std::complex<double> direction = 0;
  double size = 0;
  for (const size_t row : evenly_spaced(all_rows(data.rows()), 128)) {
    std::complex<double> own = 0;
    for (size_t cell = 0; cell < data.amplitudes.columns(); ++cell) {
      own += square(std::complex<double>(as_complex(data.diff[row])[cell]) *
                    std::conj(std::complex<double>(as_complex(data.sum[row])[cell])));
    }
    if (!std::isnormal(std::abs(own))) continue;
    direction += own / std::abs(own);
    ++size;
  }
  if (std::abs(direction) > size / 2) statistics.phase = std::arg(direction) / 2;
  return statistics;
}

DataStatistics DataStatistics::load(const BundleReader& bundle) {
  DataStatistics statistics{.spread_m = bundle.number("spread_m")};
  std::ranges::copy(bundle.numbers("contrast", statistics.contrast.size()), statistics.contrast.begin());
  if (bundle.has("phase")) statistics.phase = bundle.number("phase");
  return statistics;
}

void DataStatistics::save(const BundleWriter& bundle) const {
  bundle.numbers("contrast", contrast);
  bundle.number("spread_m", spread_m);
  if (phase) bundle.number("phase", *phase);
}

std::optional<std::string> DataStatistics::doubt_about(const DataStatistics& other) const {
  if (phase && other.phase) {
    const double degrees = std::abs(std::remainder(*other.phase - *phase, std::numbers::pi)) * 180 / std::numbers::pi;
    if (degrees > 20)
      return fmt::format(
          "the phase of diff against sum is {:.0f} degrees from the training data's; correct it, or train on such data",
          degrees);
  }
  if (const double ratio = other.spread_m / spread_m; std::isnormal(ratio) && (ratio > 25 || ratio < 0.08)) {
    return fmt::format(
        "these scenes spread {:.3g} m across range, and the training targets {:.3g} m; angle must be in radians, and "
        "slope for each radian",
        other.spread_m, spread_m);
  }
  const double usual = other.contrast[1];
  if (contrast[1] == 0 || usual == 0 || (usual > contrast[0] / 2.5 && usual < 2 * contrast[2])) return std::nullopt;
  return fmt::format(
      "these profiles have a contrast of {:.2g}, and the training profiles {:.2g} to {:.2g}. The model takes values on "
      "the scale that it was trained on (amplitude, power or dB), and converts them itself",
      usual, contrast[0], contrast[2]);
}

}  // namespace hrrp
