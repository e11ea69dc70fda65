#pragma once

#include "core/random.h"
#include "core/statistics.h"
#include "data/dataset.h"

namespace hrrp {

/// Classes of three peaks at their own places, which drift along each recording of 20 rows, over a floor of noise.
inline Dataset peaked_profiles(const std::vector<size_t>& class_rows, Geometry geometry, std::uint64_t seed) {
  Dataset all;
  Random random(seed);
  for (size_t label = 0; label < class_rows.size(); ++label) {
    Dataset data = Dataset::from_amplitudes(Matrix(class_rows[label], geometry.size()), geometry);
    std::vector<std::string> groups;
    double drift = 0;
    for (size_t row = 0; row < data.rows(); ++row) {
      drift = row % 20 == 0 ? random.uniform(-0.01, 0.01) : drift + 0.001 * random.normal();
      const double spread = 0.08 + 0.07 * static_cast<double>(label) + drift;
      for (size_t i = 0; i < geometry.size(); ++i) {
        const double place = share(i % geometry.cells, geometry.cells);
        const auto peak = [&](double at) {
          return std::exp(-square((place - at) * static_cast<double>(std::min<size_t>(geometry.cells, 48))));
        };
        const double echo =
            peak(0.5 - spread) + 0.6 * peak(0.5 + spread * (label % 2 == 0 ? 0.3 : -0.3)) + 0.8 * peak(0.5 + spread);
        data.amplitudes[row][i] =
            static_cast<float>(std::abs(echo * random.uniform(0.85, 1.15) + 0.03 * random.complex_normal()));
      }
      groups.push_back(std::to_string(1000 * label + row / 20));
    }
    data.labels = Labels(std::vector(data.rows(), std::string(1, static_cast<char>('a' + label))));
    data.groups = Labels(groups);
    all.append(data);
  }
  return all;
}

}  // namespace hrrp
