#include "separation/scene.h"

#include <algorithm>

#include "core/error.h"
#include "core/statistics.h"
#include "kernels/vector.h"
#include "separation/noise_floor.h"
#include "signal/noise.h"

namespace hrrp {
namespace {

float power_of(Complex value) { return square(value.real()) + square(value.imag()); }

// The noise is taken to be at most 90 dB under the peak, so that products of four cells stay within a float.
constexpr float kLeastNoise = 1e-9F;
// 95% of the cells of noise are under this power, and few of a target's.
constexpr float kQuietPower = 3;
constexpr size_t kFewestQuiet = 8;
constexpr float kChiSquaredMedian = 0.455F;
// A change of range by this share changes the noise of y by under 1 dB.
constexpr double kSlightRangeChange = 0.1;

// Where a radar blanks its empty cells, the weakest cell that it kept marks its threshold.
float even_noise_of(std::span<const float> powers) {
  if (const float noise = estimate_noise_power(powers); noise > 0) return noise;
  return std::ranges::min(powers, {}, [](float power) { return power > 0 ? power : HUGE_VALF; }) / (2 * kStrongPower);
}

// Near the radar, the noise of y grows much from cell to cell. Then it is taken where the echo is.
double usual_range_of(const Scene& scene) {
  const double middle = scene.range_at(static_cast<double>(scene.cells()) / 2);
  if (scene.strong.empty() || middle - scene.range_m < kSlightRangeChange * middle) return middle;
  return scene.range_at(static_cast<double>(scene.strong[scene.strong.size() / 2]) + 0.5);
}

// With angles alone the slope is not known, so the noise of y is measured. A real part has half of it.
float measured_offset_noise(const Scene& scene) {
  thread_local std::vector<float> quiet;
  quiet.clear();
  for (size_t i = 0; i < scene.cells(); ++i) {
    if (scene.powers[i] < kQuietPower && scene.powers[i] > 0) quiet.push_back(power_of(scene.offset[i]));
  }
  return quiet.size() < kFewestQuiet ? 0 : 2 * select_quantile(quiet, 0.5) / kChiSquaredMedian;
}

}  // namespace

void require_scene_geometry(const Dataset& data) {
  require(data.is_monopulse(), "separating targets needs the angle of each cell: give sum and diff, or X and angle");
  require(data.format.grid.cell_m > 0, "the data has no cell_m, the size of a cell in metres; give --cell-m");
  const auto require_column = [&](const std::string& name, std::string_view meaning, std::string_view option,
                                  auto is_valid) {
    const auto found = data.columns.find(name);
    require(found != data.columns.end(), "the data has no {}, {}; give {}", name, meaning, option);
    for (size_t row = 0; row < data.rows(); ++row) {
      const double value = found->second.number(row);
      require(std::isfinite(value) && is_valid(value), "row {} has a {} of {}; that is {}, and {} gives it", row, name,
              value, meaning, option);
    }
  };
  require_column("range_m", "the range of the first cell in metres (one value, or one a row)", "--range-m",
                 [](double range) { return range >= 0; });
  require_column("slope", "diff / sum for each radian of angle", "--slope", [](double slope) { return slope != 0; });
}

SceneRow scene_row(const Dataset& data, size_t row) {
  const auto noise = data.columns.find("noise_power");
  const auto targets = std::ranges::equal_range(data.true_targets, row, {}, &TrueTarget::row);
  return {as_complex(data.sum[row]),
          as_complex(data.diff[row]),
          data.format.grid.cell_m,
          data.columns.at("range_m").number(row),
          data.columns.at("slope").number(row),
          noise == data.columns.end() ? NAN : noise->second.number(row),
          data.angle_only,
          targets.size()};
}

bool Scene::load(const SceneRow& row, Floor floor) {
  const size_t count = row.sum.size();
  const auto peak_of = [](std::span<const Complex> cells) {
    const std::span<const float> parts(reinterpret_cast<const float*>(cells.data()), 2 * cells.size());
    return std::max(kernels::finite_maximum(parts), -std::ranges::min(parts));
  };
  const float peak = peak_of(row.sum);
  if (!(peak >= std::numeric_limits<float>::min()) || std::isnan(peak_of(row.diff))) return false;
  powers.resize(count);
  for (size_t i = 0; i < count; ++i) powers[i] = power_of(row.sum[i] / peak);
  const bool is_given = row.noise_power > 0;
  const float noise = is_given ? static_cast<float>(row.noise_power / square<double>(peak)) : even_noise_of(powers);
  thread_local NoiseFloor along_range;
  has_even_floor = is_given || floor == Floor::even || !along_range.measure(row.sum, row.diff, powers, noise);

  cell_m = row.cell_m;
  range_m = row.range_m;
  angle_only = row.angle_only;
  true_count = row.true_count;
  sum.resize(count);
  offset.resize(count);
  for (size_t i = 0; i < count; ++i) {
    const float scale = 1 / std::sqrt(std::max(has_even_floor ? noise : along_range.powers()[i], kLeastNoise)) / peak;
    sum[i] = scale * row.sum[i];
    offset[i] = static_cast<float>(range_at(static_cast<double>(i)) / row.slope) * scale * row.diff[i];
  }
  measure();
  offset_noise =
      angle_only ? measured_offset_noise(*this) : static_cast<float>(square(usual_range_of(*this) / row.slope));
  return true;
}

void Scene::drop_phase() {
  angle_only = true;
  for (size_t i = 0; i < cells(); ++i) {
    const float amplitude = std::sqrt(powers[i]);
    offset[i] = amplitude > 0 ? amplitude * cross_range(i) : 0;
    sum[i] = amplitude;
  }
}

void Scene::measure() {
  powers.resize(cells());
  strong.clear();
  strong.reserve(cells());
  for (size_t i = 0; i < cells(); ++i) {
    powers[i] = power_of(sum[i]);
    if (powers[i] > kStrongPower) strong.push_back(i);
  }
}

}  // namespace hrrp
