#include <set>
#include "calibration/class_balance.h"
#include "calibration/hold_out.h"
#include "calibration/score_normalization.h"
#include "calibration/stacking.h"
#include "support/recognition.h"

namespace hrrp {
namespace {

// One recording for each class, whose single peak drifts by ten cells every 40 rows, beside a fixed one.
Dataset drifting_passes(size_t rows_a_recording) {
  Dataset data = in_two_classes(changed(peaked_profiles({400}, {128}, 1), [](size_t row, std::span<float> amplitudes) {
    for (size_t cell = 0; cell < 128; ++cell) {
      const auto place = static_cast<double>(cell);
      amplitudes[cell] = static_cast<float>(0.01 + std::exp(-square((place - 10) / 2)) +
                                            std::exp(-square((place - 20 - static_cast<double>(row) / 4) / 2)));
    }
  }));
  data.groups = {};
  for (size_t row = 0; row < data.rows(); ++row) data.groups.push_back(std::to_string(row / rows_a_recording));
  return data;
}

TEST(Blocks, JoinNearCopiesWithinAClassWhateverTheirOrder) {
  std::vector<size_t> order = all_rows(400);
  Random(1).shuffle(order);
  const Dataset data = drifting_passes(200).select(order);
  const std::vector<size_t> blocks = find_blocks(data, data.labels.rows_by_code(), data.rows());
  const size_t count = std::set(blocks.begin(), blocks.end()).size();
  EXPECT_GE(count, 10);
  EXPECT_LE(count, 100);
  for (size_t row = 0; row < 400; ++row) {
    ASSERT_EQ(data.labels.codes()[row], data.labels.codes()[blocks[row]]);
    ASSERT_NEAR(static_cast<double>(order[row]), static_cast<double>(order[blocks[row]]), 60);
  }
}

TEST(HoldOut, KeepsASessionOfSeveralClassesInOneFold) {
  Dataset data = peaked_profiles({80, 80}, {32}, 1);
  data.groups = {};
  for (size_t row = 0; row < 160; ++row) data.groups.push_back(std::to_string(row % 80 / 10));
  const HoldOut hold_out(data, 4, Random(0));
  EXPECT_TRUE(hold_out.by_recordings);
  for (size_t fold = 0; fold < 4; ++fold) {
    EXPECT_EQ(hold_out.held_rows(fold).size(), 40);
    EXPECT_EQ(data.groups.select(hold_out.held_rows(fold)).names().size(), 2);
    EXPECT_EQ(data.groups.select(hold_out.training_rows(fold)).names().size(), 6);
  }
}

TEST(HoldOut, CutsPassesAndSingleRecordingsIntoBlocks) {
  for (const size_t rows_a_recording : {50U, 200U}) {
    const HoldOut hold_out(drifting_passes(rows_a_recording), 4, Random(0));
    EXPECT_FALSE(hold_out.by_recordings);
    EXPECT_GT(std::ranges::max(hold_out.blocks), 10);
  }
}

TEST(ScoreNormalization, TakesOutWhatTheNoiseExplains) {
  Random random(1);
  std::vector<double> scores;
  std::vector<Covariates> covariates;
  for (size_t i = 0; i < 8000; ++i) {
    const double noise = covariates.emplace_back(Covariates{random.uniform(-3, 0), random.uniform()}).log_noise;
    scores.push_back(5 + 2 * noise + 4 * std::exp(noise / 3) * random.normal());
  }
  const ScoreNormalization normalization(scores, covariates, true);
  for (const double noise : {-2.5, -0.5}) {
    EXPECT_NEAR(normalization.standardize(5 + 2 * noise, {noise, 0.5}), 0, 0.08);
    EXPECT_NEAR(normalization.standardize(5 + 2 * noise + 4 * std::exp(noise / 3), {noise, 0.5}), 1, 0.15);
  }
  EXPECT_NEAR(ScoreNormalization(scores, covariates, false).standardize(mean(scores) + standard_deviation(scores), {}),
              1, 1e-6);
}

TEST(Stack, RecoversTheWeightOfTrueLogitsAndGivesNoneToMisleadingOnes) {
  Random random(1);
  const Matrix logits = normal_matrix(6000, 3, random);
  Matrix opposite = normal_matrix(6000, 3, random);
  std::vector<size_t> labels(6000);
  for (size_t row = 0; row < 6000; ++row) {
    std::array<double, 3> noisy{};  // With Gumbel noise, the largest follows the softmax.
    for (size_t c = 0; c < 3; ++c) noisy[c] = 2 * logits[row][c] - std::log(-std::log(random.uniform(1e-12, 1)));
    opposite[row][labels[row] = argmax(noisy)] -= 1;
  }
  const Stack stack = Stack::fit(std::array<ConstView, 2>{logits, opposite}, labels, 1e-6);
  EXPECT_NEAR(stack.weights[0], 2, 0.1);
  EXPECT_EQ(stack.weights[1], 0);
  EXPECT_NEAR(stack.shares[0], 1, 1e-9);
}

TEST(ClassBalance, LiftsATightClassToTheThresholdOfALooseOneButNoFurtherThanItsCeiling) {
  Random random(1);
  std::vector<double> scores;
  std::vector<size_t> labels;
  for (size_t i = 0; i < 8000; ++i)
    scores.push_back(labels.emplace_back(i % 2) == 0 ? random.normal() : 4 + 2 * random.normal());
  const std::vector<size_t> blocks = all_rows(8000);
  const std::vector<ClassLift> lifts = balance_classes({scores, labels, blocks}, std::array{HUGE_VAL, HUGE_VAL}, 0.05);
  EXPECT_NEAR(lifts[0].applied_to(lifts[0].end), lifts[1].applied_to(lifts[1].end), 1e-9);
  EXPECT_NEAR(lifts[0].end, 1.645, 0.1);
  EXPECT_NEAR(lifts[1].end, 4 + 2 * 1.645, 0.2);
  EXPECT_EQ(balance_classes({scores, labels, blocks}, std::array{HUGE_VAL, 6.9}, 0.05)[1].end, 6.9);
}

TEST(RejectRateInterval, IsWilsonsForIndependentRowsAndWiderWhereOneBlockHasAllRejections) {
  const std::vector<size_t> rows = all_rows(400);
  const std::vector<double> scores(rows.begin(), rows.end());
  const auto [low, high] = reject_rate_interval({scores, rows, rows}, 0.05);
  EXPECT_NEAR(low, 0.035, 0.001);
  EXPECT_NEAR(high, 0.071, 0.001);
  std::vector<size_t> blocks = rows;
  for (size_t& block : blocks) block /= 40;
  EXPECT_GT(reject_rate_interval({scores, rows, blocks}, 0.05).second, 0.15);
}

}  // namespace
}  // namespace hrrp
