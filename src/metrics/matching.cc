#include "metrics/matching.h"

#include <cmath>

namespace hrrp::metrics {
namespace {

constexpr double kNoMatch = 1e7;

// The Hungarian method, by shortest augmenting paths. Returns the row of each column of a square matrix.
std::vector<size_t> assign(const std::vector<std::vector<double>>& costs) {
  const size_t count = costs.size();
  std::vector<double> row_prices(count);
  std::vector<double> column_prices(count + 1);
  std::vector<size_t> owners(count + 1, count);  // The extra column holds the row being placed.
  for (size_t row = 0; row < count; ++row) {
    std::vector<double> slack(count + 1, HUGE_VAL);
    std::vector<size_t> before(count + 1, count);
    std::vector<bool> visited(count + 1);
    size_t column = count;
    for (owners[count] = row; owners[column] != count;) {
      visited[column] = true;
      const size_t owner = owners[column];
      size_t next = count;
      for (size_t other = 0; other < count; ++other) {
        if (visited[other]) continue;
        const double reduced = costs[owner][other] - row_prices[owner] - column_prices[other];
        if (reduced < slack[other]) std::tie(slack[other], before[other]) = std::pair(reduced, column);
        if (next == count || slack[other] < slack[next]) next = other;
      }
      const double step = slack[next];
      for (size_t other = 0; other <= count; ++other) {
        if (visited[other]) row_prices[owners[other]] += step;
        (visited[other] ? column_prices[other] : slack[other]) -= step;
      }
      column = next;
    }
    for (; column != count; column = before[column]) owners[column] = owners[before[column]];
  }
  owners.pop_back();
  return owners;
}

}  // namespace

std::vector<std::pair<size_t, size_t>> match_targets(std::span<const TrueTarget> truth,
                                                     std::span<const Position> found) {
  const size_t count = std::max(truth.size(), found.size());
  std::vector costs(count, std::vector(count, kNoMatch));
  for (size_t i = 0; i < truth.size(); ++i) {
    for (size_t j = 0; j < found.size(); ++j) {
      const double along = std::abs(found[j].range_m - truth[i].range_m);
      const double across = std::abs(found[j].cross_range_m - truth[i].cross_range_m);
      if (along <= truth[i].length_m / 2 + kBoxMargin && across <= truth[i].width_m / 2 + kBoxMargin)
        costs[i][j] = std::hypot(along, across);
    }
  }
  const std::vector<size_t> owners = assign(costs);
  std::vector<std::pair<size_t, size_t>> pairs;
  for (size_t j = 0; j < count; ++j) {
    if (costs[owners[j]][j] < kNoMatch) pairs.emplace_back(owners[j], j);
  }
  return pairs;
}

}  // namespace hrrp::metrics
