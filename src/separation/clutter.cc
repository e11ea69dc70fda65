#include "separation/clutter.h"

#include <numbers>

#include "core/statistics.h"
#include "signal/noise.h"

namespace hrrp {
namespace {

// Some of it covers the whole scene. The floor follows that to within a few decibels, but not its spikes.
constexpr double kEverywhereShare = 0.35;
constexpr double kFloorErrorDb = 4;
// The deviation of a log-normal texture. Land and sea clutter at a high resolution reach about this.
constexpr double kSpikiestDb = 9;
// The most cells that share one value of the texture.
constexpr size_t kWidestSpike = 4;
// The power of diff over that of sum. Noise has 1, and a Gaussian beam that is filled with clutter has about 0.2.
constexpr double kLeastDiffShare = 0.1;
// The Hamming window's response in the next cell.
constexpr float kNextCell = 0.43F;

void spread_to_neighbours(std::span<const Complex> from, float next, std::span<Complex> to) {
  const float gain = 1 / std::sqrt(1 + 2 * square(next));
  for (size_t i = 1; i + 1 < from.size(); ++i) to[i] += gain * (from[i] + next * (from[i - 1] + from[i + 1]));
}

}  // namespace

void add_clutter(double loudest_db, Random& random, Scene& scene) {
  const size_t cells = scene.cells();
  const bool is_everywhere = random.chance(kEverywhereShare);
  // A cube makes patches of a few cells about as common as those of a target's length.
  const size_t width =
      is_everywhere ? cells : 1 + static_cast<size_t>(std::pow(random.uniform(), 3) * static_cast<double>(cells - 1));
  const size_t begin = random.below(cells - width + 1);
  const double spread_db = random.uniform(0, kSpikiestDb);
  // A log-normal variable's mean is this far over its median.
  const double mean_db = square(spread_db) * std::numbers::ln10 / 20;
  const double level_db = random.uniform(-kFloorErrorDb, is_everywhere ? kFloorErrorDb : std::max(loudest_db, 0.0));
  const size_t spike = 1 + random.below(kWidestSpike);

  std::vector<float> powers(cells);
  for (size_t i = 0; i < width; ++i) {
    powers[begin + i] = i % spike != 0
                            ? powers[begin + i - 1]
                            : static_cast<float>(std::pow(10, (level_db - mean_db + spread_db * random.normal()) / 10));
  }
  std::vector<Complex> sum(cells);
  std::vector<Complex> offset(cells);
  add_noise(sum, powers, 1, random);
  add_noise(offset, powers, scene.offset_noise * static_cast<float>(std::pow(kLeastDiffShare, random.uniform())),
            random);
  const float next = random.chance(0.5) ? kNextCell : 0;
  spread_to_neighbours(sum, next, scene.sum);
  spread_to_neighbours(offset, next, scene.offset);
}

}  // namespace hrrp
