#include "calibration/calibration.h"
#include "profiles/profile_matcher.h"
#include "scores/boundary_score.h"
#include "scores/kernel_machine.h"
#include "scores/openmax_score.h"
#include "signal/preprocessing.h"
#include "support/profiles.h"
#include "support/support.h"

namespace hrrp {
namespace {

double score_of(std::string_view name, const ScoreFitting& fitting, const Activations& query) {
  return assess_all(*fit_score(name, fitting), query)[0].score;
}

TEST(BoundaryScore, GivesTheWorkedNumber) {
  const Matrix references = matrix_of({{0.1F, 0}, {-0.1F, 0}, {0, 0.2F}, {9, 9}});
  const double score = score_of("bdc", {{.features = references}, std::vector<size_t>{0, 0, 0, 1}, 2, 3},
                                {.features = matrix_of({{0, 0}})});
  EXPECT_NEAR(-std::expm1(-score), 0.0749925, 1e-7);
}

TEST(BoundaryScore, DoesNotSaturate) {
  EXPECT_LT(unsaturated_coefficient(25, 30), unsaturated_coefficient(40, 50));
  EXPECT_NEAR(unsaturated_coefficient(2, 3), -std::log(1 - std::tanh(2) * std::tanh(3)), 1e-12);
  EXPECT_NEAR(unsaturated_coefficient(1e-9, 1e-9) / 1e-18, 1, 1e-9);
  EXPECT_THAT(boundary_points(std::vector<double>{1, 5, 3, 4}, 0.5), ElementsAre(1, 3));
}

TEST(Mahalanobis, CopesWithASingularCovariance) {
  const Matrix references = matrix_of({{0, 0}, {2, 0}, {10, 0}, {12, 0}});
  const std::vector<size_t> labels{0, 0, 1, 1};
  EXPECT_NEAR(score_of("mahalanobis", {{.features = references}, labels, 2}, {.features = matrix_of({{3, 0}})}), 4,
              1e-4);
  EXPECT_THAT(score_of("mahalanobis", {{.features = references}, labels, 2}, {.features = matrix_of({{1, 1}})}),
              testing::AllOf(testing::Gt(1e5), testing::Lt(1e9)));
  EXPECT_NEAR(
      score_of("relative-mahalanobis", {{.features = references}, labels, 2}, {.features = matrix_of({{3, 0}})}),
      4 - 9.0 / 26, 1e-4);
}

TEST(Weibull, GivesTheWorkedNumbersAndRefusesTooLittle) {
  const Weibull fit = Weibull::fit(std::vector<double>{1, 2, 3, 4, 5}).value_or(Weibull());
  EXPECT_NEAR(fit.shape, 2.293807, 1e-6);
  EXPECT_NEAR(fit.scale, 3.394291, 1e-6);
  EXPECT_FALSE(Weibull::fit(std::vector<double>{2, 2, 2}));
  EXPECT_FALSE(Weibull::fit(std::vector<double>{1, 2}));
  const Matrix rows = matrix_of({{3, 0}, {2, 0}, {0, 1}, {0, 2}});
  const std::vector<size_t> labels{0, 0, 1, 1};
  const std::vector<std::string> names{"An-26", "Yak-42"};
  for (const char* score : {"openmax", "evm"}) {
    EXPECT_ERROR(fit_score(score, {.rows = {{}, rows, rows}, .labels = labels, .classes = 2, .class_names = names}),
                 "An-26");
  }
}

TEST(OpenMax, GivesTheWorkedNumberWhateverIsAddedToTheLogits) {
  for (const float offset : {0.0F, -20.0F}) {
    std::vector<float> logits{4 + offset, 1 + offset, -2 + offset};
    EXPECT_NEAR(1 / (1 + std::exp(-openmax_log_odds(logits, std::array{0.5, 1.0, 1.0}))), 0.861780, 1e-6);
  }
}

// Rows of two classes at (size, 0) and (0, size), with a spread of 1.
std::pair<Matrix, std::vector<size_t>> two_clusters(size_t rows, float size) {
  Random random(1);
  std::pair result{normal_matrix(rows, 2, random), std::vector<size_t>(rows)};
  for (size_t row = 0; row < rows; ++row) result.first[row][result.second[row] = row % 2] += size;
  return result;
}

TEST(OpenMax, IsNotBlindedByAFewFreaksOfALargeClass) {
  auto [logits, labels] = two_clusters(20'000, 10);
  for (size_t row = 0; row < 40; ++row) logits[row][row % 2] += 20 + static_cast<float>(row) / 10;
  const ScoreFitting fitting{.rows = {{}, logits, logits}, .labels = labels, .classes = 2};
  const Matrix stranger = matrix_of({{22, 0}});
  EXPECT_GT(score_of("openmax", fitting, {{}, stranger, stranger}), 0);
}

TEST(OneClassScores, OnlyAMachineForEachClassRejectsWhatLiesBetweenThem) {
  const auto [features, labels] = two_clusters(400, 5);
  const ScoreFitting fitting{.rows = {.features = features}, .labels = labels, .classes = 2};
  const auto of = [&](const char* name, float x, float y) {
    return score_of(name, fitting, {.features = matrix_of({{x, y}})});
  };
  // The first point is 3.5 spreads from both classes, and the second only 2.5 from one.
  EXPECT_LT(of("ocsvm", 2.5, 2.5), of("ocsvm", 7.5, 0));
  EXPECT_GT(of("ocsvm-per-class", 2.5, 2.5), of("ocsvm-per-class", 7.5, 0));
  EXPECT_GT(of("ocsvm-per-class", 2.5, 2.5), 0);
  EXPECT_LT(of("ocsvm-per-class", 5, 0), 0);
  EXPECT_LT(of("ocsvm-per-class", 0, 5), 0);
}

TEST(KernelMachine, GivesTheDecisionValuesOfScikitLearn) {
  // SVC(C=10, gamma=0.5).fit([[0], [1], [3]], [0, 1, 2]).decision_function([[0.8]])
  // Columns of zeros change no distance, and make libsvm take a precomputed kernel.
  for (const size_t columns : {size_t{1}, size_t{40}}) {
    Matrix rows(4, columns, 0);
    for (size_t row = 0; const float value : {0.0F, 1.0F, 3.0F, 0.8F}) rows[row++][0] = value;
    const KernelMachine machine = KernelMachine::classifier(rows.slice(0, 3), all_rows(3), 3, 10, 0.5);
    Matrix kernels;
    machine.kernels(rows.slice(3, 4), kernels);
    std::array<float, 3> values{};
    machine.decision_values(kernels[0], values);
    EXPECT_THAT(values, testing::Pointwise(testing::FloatNear(1e-3F), std::array{0.99957F, 2.20879F, -0.20873F}));
  }
}

TEST(LogitScores, FollowTheirFormulasWithoutRoundingToOne) {
  const Matrix feature = matrix_of({{1, 2}});
  const auto of = [&](std::string_view name, std::string_view loss, float top) {
    return score_of(name, {.loss = loss}, {.features = feature, .class_scores = matrix_of({{top, 0, 0}})});
  };
  EXPECT_NEAR(of("native", "softmax", 90), std::log(2) - 90, 1e-9);
  EXPECT_NEAR(of("energy", "", 1), -std::log(std::exp(1) + 2), 1e-9);
  EXPECT_EQ(of("max-logit", "", 3), -3);
  EXPECT_EQ(of("native", "arpl", 3), -5.5);
  EXPECT_NEAR(std::tanh(of("native", "osrci", 1) / 2), (1 - std::exp(1)) / (3 + std::exp(1)), 1e-9);
}

TEST(Thresholds, AreConformal) {
  Calibration calibration{.scores = std::vector<double>(19), .blocks = all_rows(19)};
  std::iota(calibration.scores.begin(), calibration.scores.end(), 1);
  const Thresholds thresholds(calibration, 0.1);
  EXPECT_EQ(thresholds.threshold(), 18);
  EXPECT_DOUBLE_EQ(thresholds.p_value(18), 0.15);
  EXPECT_DOUBLE_EQ(thresholds.p_value(18.5), 0.1);
  EXPECT_ERROR(Thresholds(calibration, 0.01), "needs at least 99");
}

TEST(Thresholds, FallWithTheDwellAsAMeansSpreadDoes) {
  Random random(1);
  Calibration calibration;
  for (size_t i = 0; i < 20'000; ++i) {
    calibration.scores.push_back(random.normal());
    calibration.blocks.push_back(i / 100);
  }
  EXPECT_NEAR(Thresholds(calibration, 0.05, 4).threshold(4), 1.645 / 2, 0.05);
}

TEST(ProfileMatcher, FindsAShiftedProfileAndFitsItToTheQuery) {
  const Matrix references = Preprocessor({64}, {}).apply(peaked_profiles({16, 16}, {64}, 1).amplitudes);
  const ProfileMatcher matcher(references, {64}, 4);
  Matrix query(references.slice(21, 22));
  std::ranges::rotate(query[0], query[0].begin() + 1);
  std::vector<ProfileMatcher::Fit> matches(ProfileMatcher::kShortlist);
  Matrix templates(1, 128);
  ProfileMatcher::Scratch scratch;
  matcher.match(query, {}, matches, scratch);
  matcher.write_templates(matches, scratch, templates[0]);
  EXPECT_EQ(matches[0].match, (Neighbor{0, 21}));
  expect_close(templates[0].first(64), query[0], 0);
}

}  // namespace
}  // namespace hrrp
