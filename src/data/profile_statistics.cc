#include "data/profile_statistics.h"

#include <fmt/format.h>
#include <algorithm>

#include "core/statistics.h"
#include "kernels/vector.h"
#include "signal/preprocessing.h"

namespace hrrp {
namespace {

constexpr size_t kStatisticsRows = 256;
// Smaller differences than these come with any new object.
constexpr double kNotableLevelDb = 1;
constexpr double kNotableNoiseDb = 2;
constexpr double kNotableChannelDb = 4;
constexpr double kNotableContrast = 1.3;
constexpr std::ptrdiff_t kWidestShift = 256;

double in_db(double power) { return 10 * std::log10(power + 1e-300); }

ProfileStatistics::Spread spread_of(std::vector<double> values) {
  return {select_quantile(values, 0.02), select_quantile(values, 0.5), select_quantile(values, 0.98)};
}

double contrast_of_roots(Matrix amplitudes, Geometry geometry) {
  for (size_t row = 0; row < amplitudes.rows(); ++row) {
    kernels::scale(amplitudes[row], 1 / kernels::finite_maximum(amplitudes[row]), amplitudes[row]);
    kernels::compress(amplitudes[row], 0, -1);
  }
  return ProfileStatistics::of(amplitudes, geometry).contrast[1];
}

// 1 - the cosine between two shapes, with the second moved by `shift` values.
double mismatch(std::span<const float> own, std::span<const float> other, std::ptrdiff_t shift) {
  const auto moved = static_cast<size_t>((std::ssize(own) + shift) % std::ssize(own));
  const float product = kernels::dot(other.subspan(moved), own) + kernels::dot(other.first(moved), own.last(moved));
  return 1 - product / std::sqrt(kernels::dot(own, own) * kernels::dot(other, other));
}

}  // namespace

ProfileStatistics ProfileStatistics::of(ConstView amplitudes, Geometry geometry) {
  const std::vector<size_t> rows = evenly_spaced(all_rows(amplitudes.rows()), kStatisticsRows);
  ProfileStatistics statistics{.mean_shape = Matrix(1, geometry.size(), 0)};
  std::array<std::vector<double>, 3> values;
  std::vector<std::vector<double>> channels(geometry.channels);
  Preprocessor::Scratch scratch;
  for (const size_t row : rows) {
    values[2].push_back(in_db(noise_share(amplitudes[row], scratch) + 1e-9));
    const double energy = kernels::sum(scratch.powers);
    values[0].push_back(in_db(energy * square<double>(scratch.peak)));
    values[1].push_back(standard_deviation(scratch.scaled) / mean(scratch.scaled));
    for (size_t channel = 0; channel < geometry.channels; ++channel)
      channels[channel].push_back(in_db(
          kernels::sum(std::span(scratch.powers).subspan(channel * geometry.cells, geometry.cells)) / energy + 1e-9));
    kernels::add_scaled(scratch.scaled, static_cast<float>(share(1, rows.size()) / std::sqrt(energy)),
                        statistics.mean_shape[0]);
  }
  statistics.level_db = spread_of(values[0]);
  statistics.contrast = spread_of(values[1]);
  statistics.noise_db = spread_of(values[2]);
  for (const std::vector<double>& shares : channels) statistics.channel_db.push_back(median(shares));
  return statistics;
}

ProfileStatistics ProfileStatistics::load(const BundleReader& bundle, Geometry geometry) {
  ProfileStatistics statistics{.channel_db = bundle.numbers("channel_db", geometry.channels),
                               .mean_shape = bundle.matrix("mean_shape", 1, geometry.size())};
  std::ranges::copy(bundle.numbers("level_db", 3), statistics.level_db.begin());
  std::ranges::copy(bundle.numbers("contrast", 3), statistics.contrast.begin());
  std::ranges::copy(bundle.numbers("noise_db", 3), statistics.noise_db.begin());
  return statistics;
}

void ProfileStatistics::save(const BundleWriter& bundle) const {
  bundle.numbers("level_db", level_db);
  bundle.numbers("contrast", contrast);
  bundle.numbers("noise_db", noise_db);
  bundle.numbers("channel_db", channel_db);
  bundle.matrix("mean_shape", mean_shape);
}

// A wrong scale or a weak channel changes everything else too, so those are named alone.
std::vector<std::string> ProfileStatistics::differences_in(ConstView amplitudes, Geometry geometry, bool sees_level,
                                                           bool sees_position) const {
  const Matrix sample = gather(amplitudes, evenly_spaced(all_rows(amplitudes.rows()), kStatisticsRows));
  const ProfileStatistics other = of(sample, geometry);
  std::vector<double> changes;
  for (size_t i = 0; i < geometry.channels; ++i) changes.push_back(other.channel_db[i] - channel_db[i]);
  const double usual_change = geometry.channels > 2 ? median(changes) : std::ranges::max(changes);
  const double odd_change =
      std::ranges::max(changes, {}, [&](double change) { return std::abs(change - usual_change); });
  const auto odd_channel = std::ranges::find(changes, odd_change) - changes.begin();

  const auto contrast_gap = [&](double own) { return std::abs(std::log(own / contrast[1])); };
  const double gap = contrast_gap(other.contrast[1]);
  if (gap > std::log(kNotableContrast) && 2 * contrast_gap(contrast_of_roots(sample, geometry)) < gap)
    return {"they look like power, where training had amplitudes"};
  if (const double change = odd_change - usual_change; std::abs(change) > kNotableChannelDb) {
    return {change < -40 ? fmt::format("channel {} is dead", odd_channel)
                         : fmt::format("channel {} is {:.0f} dB {} against the others", odd_channel, std::abs(change),
                                       change < 0 ? "weaker" : "stronger")};
  }

  std::vector<std::string> differences;
  const double level = other.level_db[1];
  if (sees_level && (level < level_db[0] - kNotableLevelDb || level > level_db[2] + kNotableLevelDb))
    differences.push_back(fmt::format("their level differs by {:+.0f} dB, as with another gain", level - level_db[1]));
  if (other.noise_db[1] > std::max(noise_db[2], noise_db[1] + kNotableNoiseDb))
    differences.push_back(fmt::format("they have {:.0f} dB more noise, or are amplitudes where training had power",
                                      other.noise_db[1] - noise_db[1]));

  const auto mismatch_at = [&](std::ptrdiff_t shift) { return mismatch(mean_shape[0], other.mean_shape[0], shift); };
  const std::ptrdiff_t widest = std::min(kWidestShift, static_cast<std::ptrdiff_t>(geometry.cells / 2));
  std::ptrdiff_t best = 0;
  for (std::ptrdiff_t shift = -widest; shift <= widest; ++shift)
    best = mismatch_at(shift) < mismatch_at(best) ? shift : best;
  // The rows' mean squared distance from their mean shape.
  const auto variety = [](const Matrix& shape) { return 1 - kernels::dot(shape[0], shape[0]); };
  if (3 * mismatch_at(best) < mismatch_at(0)) {
    if (sees_position) differences.push_back(fmt::format("the echo has a shift of {:+} cells", best));
  } else if (2 * mismatch_at(0) > std::max(variety(other.mean_shape), variety(mean_shape) / 4)) {
    differences.emplace_back("they all share a return that training did not have, as from a new background");
  }
  return differences;
}

}  // namespace hrrp
