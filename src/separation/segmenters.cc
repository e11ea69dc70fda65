#include "separation/segmenters.h"

#include <numbers>

#include "core/error.h"
#include "core/statistics.h"

namespace hrrp {
namespace {

// A gap of the very length that was learned must not fail by rounding.
constexpr double kInclusive = 1 + 1e-9;

// Daszykowski, Walczak and Massart's radius holds `min_points` where the points fill their bounding box evenly.
void adaptive_dbscan(const SegmentRule& rule, const Scene& scene, Segmentation& result) {
  const Points points = result.take_points(scene);
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (size_t i = 0; i < points.rows(); ++i)
    std::tie(low, high) = std::pair(std::min(low, points[i][1]), std::max(high, points[i][1]));
  const double area = points.empty() ? 0 : (high - low) * (points[points.rows() - 1][0] - points[0][0]);
  result.clusters.dbscan(points, std::sqrt(share(rule.min_points, points.rows()) * area / std::numbers::pi),
                         rule.min_points);
}

constexpr std::array kSegmenters{
    Segmenter{"pi-dbscan", "PI-DBSCAN as published",
              [](const SegmentRule& rule, const Scene& scene, Segmentation& result) {
                result.clusters.dbscan(result.take_points(scene), kInclusive * rule.radius, rule.min_points);
              }},
    Segmenter{"elliptical", "PI-DBSCAN with a radius across range of the training targets' own spread",
              [](const SegmentRule& rule, const Scene& scene, Segmentation& result) {
                result.clusters.dbscan(result.take_points(scene, rule.radius / rule.cross_spread),
                                       kInclusive * rule.radius, rule.min_points);
              }},
    Segmenter{"range-only", "cuts along range alone",
              [](const SegmentRule& rule, const Scene& scene, Segmentation& result) {
                result.clusters.runs(result.take_points(scene), kInclusive * rule.radius, rule.min_points);
              }},
    Segmenter{"k-means", "k-means++, told the count by the data's true targets or else by --k",
              [](const SegmentRule& rule, const Scene& scene, Segmentation& result) {
                result.clusters.k_means(result.take_points(scene), scene.true_count > 0 ? scene.true_count : rule.count,
                                        Random(0));
              },
              true},
    Segmenter{"dbscan", "DBSCAN with Daszykowski's radius", adaptive_dbscan},
};

}  // namespace

SegmentRule SegmentRule::learn(std::span<const Points> profiles) {
  require(!profiles.empty(), "there is no profile to learn from");
  std::vector<double> gaps;
  size_t fewest = profiles[0].rows();
  double squares = 0;
  size_t cells = 0;
  for (const Points& points : profiles) {
    require(points.rows() >= 2 && points.columns() >= 2, "a profile to learn from needs two or more strong cells");
    double& gap = gaps.emplace_back();
    std::vector<double> across{points[0][1]};
    for (size_t i = 1; i < points.rows(); ++i) {
      gap = std::max(gap, points[i][0] - points[i - 1][0]);
      across.push_back(points[i][1]);
    }
    fewest = std::min(fewest, points.rows());
    squares += square(standard_deviation(across)) * static_cast<double>(points.rows());
    cells += points.rows();
  }
  return {std::ranges::max(gaps), fewest - 1, std::max(std::sqrt(squares / static_cast<double>(cells)), 1e-6)};
}

Points Segmentation::take_points(const Scene& scene, double cross_scale) {
  coordinates.clear();
  for (const size_t cell : scene.strong) {
    coordinates.push_back(static_cast<double>(cell) * scene.cell_m);
    coordinates.push_back(cross_scale * scene.cross_range(cell));
  }
  return {coordinates.data(), scene.strong.size(), 2};
}

std::span<const Segmenter> segmenters() { return kSegmenters; }

std::array<float, 4> segment_features(std::span<const float> powers, double cell_m) {
  size_t first = powers.size();
  size_t last = 0;
  size_t peak = 0;
  float second = 0;
  std::array<double, 3> moments{};
  for (size_t cell = 0; cell < powers.size(); ++cell) {
    if (powers[cell] == 0) continue;
    if (first == powers.size()) peak = first = cell;
    last = cell;
    const double amplitude = std::sqrt(powers[cell]);
    const auto place = static_cast<double>(cell - first);
    moments = {moments[0] + amplitude, moments[1] + amplitude * place, moments[2] + amplitude * square(place)};
    if (powers[cell] > powers[peak]) peak = cell;
  }
  for (size_t cell = first; cell <= last; ++cell) {
    const bool is_peak =
        (cell == first || powers[cell] > powers[cell - 1]) && (cell == last || powers[cell] >= powers[cell + 1]);
    if (is_peak && cell != peak) second = std::max(second, powers[cell]);
  }
  return {static_cast<float>(static_cast<double>(last - first) * cell_m),
          static_cast<float>((moments[2] / moments[0] - square(moments[1] / moments[0])) * square(cell_m)),
          static_cast<float>(static_cast<double>(std::min(peak - first, last - peak)) * cell_m),
          second > 0 ? std::sqrt(powers[peak] / second) : 1};
}

}  // namespace hrrp
