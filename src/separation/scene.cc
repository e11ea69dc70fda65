#include "separation/scene.h"

#include <algorithm>

#include "core/error.h"
#include "core/statistics.h"
#include "kernels/vector.h"
#include "signal/noise.h"

namespace hrrp {
namespace {

float power_of(Complex value) { return square(value.real()) + square(value.imag()); }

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

bool Scene::load(const SceneRow& row) {
  const size_t count = row.sum.size();
  const auto peak_of = [](std::span<const Complex> cells) {
    const std::span<const float> parts(reinterpret_cast<const float*>(cells.data()), 2 * cells.size());
    return std::max(kernels::finite_maximum(parts), -std::ranges::min(parts));
  };
  const float peak = peak_of(row.sum);
  if (!(peak >= std::numeric_limits<float>::min()) || std::isnan(peak_of(row.diff))) return false;
  powers.resize(count);
  for (size_t i = 0; i < count; ++i) powers[i] = power_of(row.sum[i] / peak);
  // Where a radar blanks its empty cells, the weakest cell that it kept marks its threshold.
  float noise =
      row.noise_power > 0 ? static_cast<float>(row.noise_power / square<double>(peak)) : estimate_noise_power(powers);
  if (noise == 0)
    noise =
        std::ranges::min(powers, {}, [](float power) { return power > 0 ? power : HUGE_VALF; }) / (2 * kStrongPower);
  const float scale = 1 / std::sqrt(std::max(noise, 1e-9F)) / peak;

  cell_m = row.cell_m;
  range_m = row.range_m;
  angle_only = row.angle_only;
  true_count = row.true_count;
  sum.resize(count);
  offset.resize(count);
  for (size_t i = 0; i < count; ++i) {
    sum[i] = scale * row.sum[i];
    offset[i] = static_cast<float>(range_at(static_cast<double>(i)) / row.slope) * scale * row.diff[i];
  }
  offset_noise = static_cast<float>(square(range_at(static_cast<double>(count) / 2) / row.slope));
  if (angle_only) {
    // The slope is not known, so the noise is measured; a real part has half of it. The median of chi-squared is 0.455.
    size_t quiet = 0;
    for (size_t i = 0; i < count; ++i) {
      if (power_of(sum[i]) < 3 && power_of(sum[i]) > 0) powers[quiet++] = power_of(offset[i]);
    }
    std::span<float> quiet_powers = std::span(powers).first(quiet);
    offset_noise = quiet < 8 ? 0 : 2 * select_quantile(quiet_powers, 0.5) / 0.455F;
  }
  measure();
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
