#include "separation/segmenters.h"
#include "separation/separator.h"
#include "support/property.h"
#include "support/support.h"

namespace hrrp {
namespace {

std::vector<size_t> clusters_on_a_line(const std::vector<double>& places, double radius, size_t min_points) {
  Clustering clusters;
  clusters.dbscan({places.data(), places.size(), 1}, radius, min_points);
  return clusters.labels();
}

TEST(Dbscan, DoesNotCountThePointItself) {
  EXPECT_THAT(clusters_on_a_line({0, 1, 2, 3}, 5, 3), testing::Each(0));
  EXPECT_THAT(clusters_on_a_line({0, 1, 2, 3}, 5, 4), testing::Each(kNoCluster));
}

TEST(Dbscan, DoesNotJoinClustersThroughABorderPoint) {
  EXPECT_THAT(clusters_on_a_line({0, 1, 2, 3, 7, 11, 12, 13, 14}, 4, 3), ElementsAre(0, 0, 0, 0, 0, 1, 1, 1, 1));
}

TEST(Dbscan, MatchesABruteForceTwin) {
  check_property([] {
    Random random(*rc::gen::arbitrary<std::uint64_t>());
    const size_t count = any_size(0, 60);
    const size_t min_points = any_size(0, 5);
    std::vector<double> values(2 * count);
    for (double& value : values) value = random.uniform(0, 10);
    const auto gap = [&](size_t i, size_t j) {
      return std::hypot(values[2 * i] - values[2 * j], values[2 * i + 1] - values[2 * j + 1]);
    };
    std::vector<size_t> cores = all_rows(count);
    std::erase_if(cores, [&](size_t i) {
      return static_cast<size_t>(std::ranges::count_if(all_rows(count), [&](size_t j) { return gap(i, j) <= 1.5; })) <=
             min_points;
    });
    std::vector<size_t> expected(count, kNoCluster);
    const std::function<void(size_t, size_t)> flood = [&](size_t i, size_t cluster) {
      expected[i] = cluster;
      for (const size_t j : cores) {
        if (expected[j] == kNoCluster && gap(i, j) <= 1.5) flood(j, cluster);
      }
    };
    for (size_t next = 0; const size_t i : cores) {
      if (expected[i] == kNoCluster) flood(i, next++);
    }
    for (size_t i = 0; i < count && !cores.empty(); ++i) {
      const size_t nearest = std::ranges::min(cores, {}, [&](size_t j) { return gap(i, j); });
      if (gap(i, nearest) <= 1.5) expected[i] = expected[nearest];
    }
    Clustering clusters;
    clusters.dbscan({values.data(), count, 2}, 1.5, min_points);
    RC_ASSERT(clusters.labels() == expected);
  });
}

TEST(Clustering, ByMeansAndByRuns) {
  const std::vector<double> places{0, 1, 2, 10, 11, 12, 30};
  Clustering clusters;
  clusters.runs({places.data(), 7, 1}, 1, 2);
  EXPECT_THAT(clusters.labels(), ElementsAre(0, 0, 0, 1, 1, 1, kNoCluster));
  clusters.k_means({places.data(), 6, 1}, 2, Random(0));
  const size_t first = clusters.labels()[0];
  EXPECT_THAT(clusters.labels(), ElementsAre(first, first, first, 1 - first, 1 - first, 1 - first));
}

TEST(SegmentRule, IsLearnedByEquationsTwoAndThree) {
  const std::vector<double> first{0, 0, 1, 0, 3.5, 0};
  const std::vector<double> second{0, 0, 2, 0, 3, 0, 4, 0};
  const SegmentRule rule = SegmentRule::learn(std::array{Points(first.data(), 3, 2), Points(second.data(), 4, 2)});
  EXPECT_EQ(rule.radius, 2.5);
  EXPECT_EQ(rule.min_points, 2);
}

TEST(SegmentFeatures, GiveTheWorkedNumbers) {
  // Amplitudes 1, 4, 0, 2, 1 at 0.5 m: their mean is at cell 14 / 8, and their mean square at 38 / 8.
  expect_close(segment_features(std::vector<float>{0, 1, 16, 0, 4, 1, 0}, 0.5),
               std::array{2.0F, (4.75F - 3.0625F) / 4, 0.5F, 2.0F}, 1e-6);
}

// Targets at -3 m and 4 m, seen from 2,990 m through cells of 0.5 m; they share cells 24 to 33.
Scene overlapping_pair(std::array<std::vector<float>, 2>& powers) {
  Random random(1);
  std::vector<Complex> sum(100);
  std::vector<Complex> diff(100);
  powers.fill(std::vector<float>(100));
  for (size_t cell = 0; cell < 100; ++cell) {
    sum[cell] = Complex(random.complex_normal());
    diff[cell] = Complex(random.complex_normal());
    for (size_t target = 0; target < 2; ++target) {
      if (cell < 14 + 10 * target || cell >= 34 + 10 * target) continue;
      const std::complex<double> echo = random.uniform(15, 35) * random.phase();
      powers[target][cell] = static_cast<float>(std::norm(echo));
      sum[cell] += Complex(echo);
      diff[cell] += Complex(echo * 300.0 * (target == 0 ? -3.0 : 4.0) / (2990 + 0.5 * static_cast<double>(cell)));
    }
  }
  Scene scene;
  EXPECT_TRUE(scene.load({sum, diff, 0.5, 2990, 300, 1}));
  return scene;
}

TEST(Separator, FindsTheBearingsAndPowersOfOverlappingTargets) {
  std::array<std::vector<float>, 2> powers;
  const Scene scene = overlapping_pair(powers);
  EXPECT_EQ(scene.range_at(14), 2997);
  const TargetScale scale{.shortest = 20,
                          .longest = 20,
                          .gap = 4,
                          .step = 1,
                          .real_spread = 0.1,
                          .imaginary_spread = 0.03,
                          .usual_peak = 1000};
  Separator separator;
  ASSERT_EQ(separator.start(scene, scale), 1);
  separator.open(0);
  EXPECT_GT(separator.guess(2).evidence, separator.guess(1).evidence + 10);
  for (size_t target = 0; target < 2; ++target) {
    const Candidate candidate = separator.whole(2, target);
    EXPECT_NEAR(separator.bearing(candidate), target == 0 ? -3 : 4, 0.6);
    for (size_t cell = 24; cell < 34; ++cell) {
      EXPECT_NEAR(std::sqrt(separator.powers(candidate)[cell - candidate.cells.begin]), std::sqrt(powers[target][cell]),
                  5);
    }
  }
}

}  // namespace
}  // namespace hrrp
