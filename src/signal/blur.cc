#include "signal/blur.h"

#include <algorithm>
#include <cmath>

#include "core/statistics.h"
#include "kernels/vector.h"

namespace hrrp {

void blur(std::span<const float> profile, Geometry geometry, std::size_t reach, std::span<float> result) {
  std::ranges::copy(profile, result.begin());
  const double deviation = 0.4 * static_cast<double>(reach);
  for (std::size_t offset = 1; offset <= reach; ++offset) {
    const auto weight = static_cast<float>(std::exp(-square(static_cast<double>(offset) / deviation) / 2));
    for (const std::size_t moved : {offset * geometry.channels, geometry.size() - offset * geometry.channels}) {
      kernels::add_scaled(profile.subspan(moved), weight, result);
      kernels::add_scaled(profile.first(moved), weight, result.last(moved));
    }
  }
}

}  // namespace hrrp
