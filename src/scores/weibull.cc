#include "scores/weibull.h"

#include <array>
#include <vector>

#include "core/statistics.h"

namespace hrrp {

// The shape k solves sum(t^k log t) / sum(t^k) - 1 / k - mean(log t) = 0, whose left side rises with k. Newton's
// steps in log k are kept inside a bracket. Dividing t by its maximum keeps t^k finite.
std::optional<Weibull> Weibull::fit(std::span<const double> values) {
  std::vector<double> logs;
  for (const double value : values) {
    if (value > 0 && std::isfinite(value)) logs.push_back(std::log(value));
  }
  if (logs.size() < 3 || std::ranges::min(logs) == std::ranges::max(logs)) return std::nullopt;
  const double top = std::ranges::max(logs);
  for (double& log : logs) log -= top;
  const double mean_log = mean(logs);
  double low = -20;
  double high = 50;
  double log_shape = -std::log(standard_deviation(logs));
  std::array<double, 3> sums{};
  for (int step = 0; step < 200; ++step) {
    const double shape = std::exp(log_shape);
    sums = {};
    for (const double log : logs) {
      const double power = std::exp(shape * log);
      sums = {sums[0] + power, sums[1] + power * log, sums[2] + power * square(log)};
    }
    const double excess = sums[1] / sums[0] - 1 / shape - mean_log;
    const double next = log_shape - excess / (shape * (sums[2] / sums[0] - square(sums[1] / sums[0])) + 1 / shape);
    if (std::abs(next - log_shape) < 1e-10) break;
    (excess > 0 ? high : low) = log_shape;
    log_shape = next > low && next < high ? next : (low + high) / 2;
  }
  const double shape = std::exp(log_shape);
  return Weibull{shape, std::exp(top + std::log(sums[0] / static_cast<double>(logs.size())) / shape)};
}

}  // namespace hrrp
