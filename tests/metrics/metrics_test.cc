#include "metrics/matching.h"
#include "metrics/open_set.h"
#include "support/property.h"
#include "support/support.h"

namespace hrrp::metrics {
namespace {

using Values = std::vector<double>;

TEST(Metrics, GiveTheWorkedNumbers) {
  EXPECT_DOUBLE_EQ(auroc(Values{0.1, 0.4, 0.5, 0.7}, Values{0.5, 0.9}), 0.8125);
  EXPECT_DOUBLE_EQ(oscr(Values{0.1, 0.5, 0.7}, 4, Values{0.5, 0.9}), 0.5625);
  EXPECT_NEAR(openness(3, 13), 0.387628, 1e-6);
  EXPECT_DOUBLE_EQ(macro_f1(std::vector<size_t>{0, 0, 1, 2}, std::vector<size_t>{0, 2, 1, 2}, 3),
                   (2.0 / 3 + 1 + 2.0 / 3) / 3);
}

TEST(Metrics, TakeLargerScoresAsMoreUnknown) {
  Values known(20);
  std::iota(known.begin(), known.end(), 1);
  const Values unknown{10.5, 19.5, 30, 40};
  EXPECT_DOUBLE_EQ(auroc(known, unknown), 0.8625);
  EXPECT_DOUBLE_EQ(unknowns_accepted_at_95(known, unknown), 0.25);
  EXPECT_DOUBLE_EQ(knowns_rejected_at_95(known, unknown), 0.5);
}

TEST(Metrics, NeitherSquashScoresNorSlipARank) {
  EXPECT_EQ(auroc(Values{30e6, 31e6}, Values{40e6, 41e6}), 1);
  EXPECT_EQ(oscr(Values{1}, 1, Values{2}), 1);
  EXPECT_EQ(oscr(Values{1}, 1, Values{1}), 0.5);
}

TEST(Matching, IsTheBestOfAllPermutations) {
  check_property([] {
    Random random(*rc::gen::arbitrary<std::uint64_t>());
    std::vector<TrueTarget> truth(any_size(0, 5));
    std::vector<Position> found(any_size(0, 5));
    for (TrueTarget& target : truth) target = {0, "", random.uniform(0, 9), random.uniform(0, 9), 5, 3};
    for (Position& place : found) place = {random.uniform(0, 9), random.uniform(0, 9)};
    const auto gain = [&](size_t i, size_t j) {
      if (i >= truth.size() || j >= found.size()) return 0.0;
      const double along = std::abs(truth[i].range_m - found[j].range_m);
      const double across = std::abs(truth[i].cross_range_m - found[j].cross_range_m);
      return along <= 3.5 && across <= 2.5 ? 100 - std::hypot(along, across) : 0.0;
    };
    double best = 0;
    std::vector<size_t> order = all_rows(5);
    do {
      best = std::max(
          best, gain(0, order[0]) + gain(1, order[1]) + gain(2, order[2]) + gain(3, order[3]) + gain(4, order[4]));
    } while (std::ranges::next_permutation(order).found);
    for (const auto& [i, j] : match_targets(truth, found)) best -= gain(i, j);
    RC_ASSERT(std::abs(best) < 1e-6);
  });
}

}  // namespace
}  // namespace hrrp::metrics
