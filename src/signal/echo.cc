#include "signal/echo.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/statistics.h"
#include "kernels/vector.h"
#include "signal/noise.h"

namespace hrrp {
namespace {

// Of the cells under twice its mean power, receiver noise has 45% under half of it, and it crosses its mean often.
bool has_noisy_floor(std::span<const float> powers) {
  const float noise = estimate_noise_power(powers);
  const float quiet = kernels::tally_up_to(powers, 2 * noise).count;
  size_t crossings = 0;
  for (size_t i = 1; i < powers.size(); ++i) crossings += (powers[i - 1] < noise) != (powers[i] < noise) ? 1 : 0;
  return kernels::tally_up_to(powers, noise / 2).count > 0.3F * quiet && static_cast<float>(crossings) > 0.1F * quiet;
}

}  // namespace

bool has_noise_floor(ConstView amplitudes) {
  const std::vector<size_t> rows = evenly_spaced(all_rows(amplitudes.rows()), 256);
  Preprocessor::Scratch scratch;
  const auto on_floor = std::ranges::count_if(rows, [&](size_t row) {
    return noise_share(amplitudes[row], scratch) < 0.7F && has_noisy_floor(scratch.powers);
  });
  return 2 * static_cast<size_t>(on_floor) > rows.size();
}

// The highest of m cells of noise passes (log m + t) times the mean power with a probability of about e^-t.
bool is_only_noise(std::span<const float> amplitudes, Preprocessor::Scratch& scratch) {
  const auto cells = static_cast<float>(amplitudes.size());
  return noise_share(amplitudes, scratch) > kLeastNoiseShareOfNoise &&
         cells / kernels::sum(scratch.powers) < std::log(cells) + 5 && has_noisy_floor(scratch.powers);
}

bool is_constant(std::span<const float> amplitudes) {
  return std::ranges::adjacent_find(amplitudes, std::not_equal_to()) == amplitudes.end();
}

}  // namespace hrrp
