#include "core/table.h"
#include "kernels/product.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"
#include "metrics/open_set.h"
#include "neighbors/principal_axes.h"
#include "profiles/outlier_classifier_part.h"
#include "profiles/profile_matcher.h"
#include "profiles/weighing.h"
#include "profiles/whitened_part.h"
#include "scores/gaussian_kernel.h"
#include "signal/distortion.h"
#include "support/recognition.h"
#include "trees/forest.h"

namespace hrrp {
namespace {

Dataset complex_profiles(const std::vector<size_t>& rows, std::uint64_t seed) {
  return with_phase(peaked_profiles(rows, {32}, seed),
                    [](size_t /*row*/, size_t cell) { return 0.1 * static_cast<double>(cell); });
}

class EveryPart : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Parts, EveryPart, testing::ValuesIn(names_in(all_parts())), [](const auto& test) {
  std::string name = test.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

// Each is fitted after the parts that it may read, and then given all the weight.
TEST_P(EveryPart, GivesItsEvidenceInAnyBatchAndAfterSaving) {
  const Dataset data = complex_profiles({80, 80}, 1);
  const Options options{.epochs = 12};
  const Fitting fitting{data, options, silent_monitor()};
  const PartKind& kind = part_named(GetParam());
  std::vector<const PartKind*> kinds{default_parts().data()};
  for (const std::string& name : {kind.traits.needs, kind.name}) {
    if (!name.empty() && name != kinds[0]->name) kinds.push_back(&part_named(name));
  }
  CrossValidation validation(fitting, HoldOut(data, 2, Random(0)), all_rows(data.rows()), {{Alignment::none, true}, 2});
  validation.add(kinds, {true, true});
  const bool at_class = kind.traits.novelty != Novelty::learned && kind.traits.novelty != Novelty::profile_distance &&
                        kind.traits.novelty != Novelty::envelope_distance;
  const bool names_classes = kind.traits.novelty != Novelty::learned || kind.traits.needs.empty();
  if (names_classes) {
    EXPECT_LT(error_rate(validation, kinds.size() - 1), 0.05);
  }
  Combiner combiner = Combiner::identity(2);
  combiner.parts.assign(kinds.size(), {});
  combiner.parts.back() = {1, {1}, at_class};
  const std::shared_ptr<const Recognizer> recognizer = std::move(validation).finish(combiner, {true, true}).recognizer;

  const BundleWriter writer;
  recognizer->save(writer);
  const std::string bytes = writer.bytes();
  const Recognizer loaded(BundleReader(ZipReader(std::as_bytes(std::span(bytes)))), {{32}, 2, data.rows()});
  const Dataset test = complex_profiles({40, 40, 0, 40}, 2);
  std::vector<double> scores;
  AnyScratch scratch;
  for (const Assessment& result : recognizer->assess_rows(test.profiles(), all_rows(test.rows()))) {
    Assessment alone;
    loaded.assess(test.profiles().slice(scores.size(), scores.size() + 1), {}, {&alone, 1}, scratch);
    ASSERT_EQ(alone.score, scores.emplace_back(result.score));
    ASSERT_EQ(alone.nearest, result.nearest);
  }
  EXPECT_GT(metrics::auroc(std::span(scores).first(80), std::span(scores).last(40)), 0.8);
}

TEST(Whitening, GivesUnitCovariance) {
  Random random(1);
  Matrix mixed(4000, 3);
  kernels::multiply(normal_matrix(4000, 3, random), matrix_of({{3, 1, 0}, {0, 1, 1}, {0, 0, 1}}), mixed);
  Matrix whitened(4000, 3);
  kernels::multiply(mixed, whitening_transform(mixed), whitened);
  for (const double variance : principal_axes(whitened).variances) EXPECT_NEAR(variance, 1, 0.03);
}

TEST(ClassDistances, AgreeWithBruteForce) {
  Random random(1);
  const Matrix points = normal_matrix(50, 7, random);
  const Matrix queries = normal_matrix(30, 7, random);
  std::vector<size_t> labels(50, 2);
  std::fill_n(labels.begin(), 21, 0);
  Matrix evidence(30, 3);
  Matrix scratch;
  ClassDistances(points, labels, 3).write_evidence(queries, std::vector(30, 0.5F), evidence, scratch);
  for (size_t row = 0; row < 30; ++row) {
    std::array least{HUGE_VALF, 0.0F, HUGE_VALF};
    for (size_t i = 0; i < 50; ++i)
      least[labels[i]] = std::min(least[labels[i]], kernels::squared_distance(queries[row], points[i]));
    least[1] = std::max(least[0], least[2]);
    for (float& value : least) value = -std::log(value + 0.5F);
    expect_close(evidence[row], least, 1e-4);
  }
}

// With two vectors whose kernel is k, the coefficients are +-1 / (2 (1 + ridge - k)).
TEST(GaussianKernel, GivesTheWorkedRidgeCoefficients) {
  const GaussianKernel kernel(transposed(matrix_of({{0, 0}, {3, 4}})), std::numbers::ln2 / 25);
  Matrix values;
  kernel.evaluate(matrix_of({{6, 8}}), values);
  expect_close(values[0], std::array{1 / 16.0F, 0.5F}, 1e-5);
  expect_close(kernel.ridge_coefficients(std::array<size_t, 2>{0, 1}, 2, 0.5F).values(),
               std::array{0.5F, -0.5F, -0.5F, 0.5F}, 1e-5);
}

// 4,500 examples for each root of 400 rows are 225 epochs.
TEST(Networks, TrainLessWhereThereAreFewRowsForEachCell) {
  EXPECT_EQ(suitable_epochs(peaked_profiles({200, 200}, {25}, 1)), 225);
  EXPECT_EQ(suitable_epochs(peaked_profiles({200, 200}, {125}, 1)), 45);
}

TEST(ProfileMatcher, FindsAProfileThatWasMovedByWholeAndHalfCells) {
  const Geometry geometry{64, 2};
  const auto pulses = [&](double moved) {
    Matrix profiles(40, geometry.size());
    for (size_t row = 0; row < profiles.rows(); ++row) {
      for (size_t cell = 0; cell < geometry.cells; ++cell) {
        const auto pulse = [&](double at) {
          return static_cast<float>(std::exp(-square((static_cast<double>(cell) - moved - at) / 2)));
        };
        profiles[row][2 * cell] = pulse(12);
        profiles[row][2 * cell + 1] = pulse(12 + static_cast<double>(row));
      }
      kernels::normalize(profiles[row]);
    }
    return profiles;
  };
  const ProfileMatcher matcher(pulses(0), geometry, 4);
  for (const double moved : {-4.0, -2.5, 0.0, 1.5, 3.0}) {
    const Matrix queries = pulses(moved);
    for (size_t row = 0; row < queries.rows(); ++row) {
      ProfileMatcher::Scratch scratch;
      std::vector<ProfileMatcher::Fit> fits(ProfileMatcher::kShortlist);
      matcher.match(queries.slice(row, row + 1), {}, fits, scratch);
      ASSERT_EQ(fits[0].match.row, row);
      std::vector<float> templates(2 * geometry.size());
      matcher.write_templates(fits, scratch, templates);
      EXPECT_LT(kernels::squared_distance(queries[row], templates), 0.005) << moved;
    }
  }
}

TEST(Forest, FitsItsRowsAndLearnsAnExclusiveOr) {
  Random random(1);
  const Matrix rows = normal_matrix(1200, 4, random);
  std::vector<size_t> labels(1200);
  for (size_t row = 0; row < 1200; ++row) labels[row] = rows[row][0] * rows[row][1] > 0 ? 1 : 0;
  const Forest forest(rows.slice(0, 800), std::span(labels).first(800), 50, random);
  size_t right = 0;
  for (size_t row = 0; row < 1200; ++row) {
    std::array<float, 2> votes{};
    forest.vote(rows[row], votes);
    ASSERT_EQ(row < 800 ? votes[labels[row]] : votes[0] + votes[1], 50);
    right += row >= 800 && argmax(votes) == labels[row] ? 1 : 0;
  }
  EXPECT_GT(share(right, 400), 0.93);
}

TEST(MatchingChoice, AlignsOnlyWhereTheGateSlips) {
  const Dataset steady = peaked_profiles({100, 100, 100}, {64}, 1);
  Random random(1);
  const Dataset slipping = changed(steady, [&](size_t /*row*/, std::span<float> amplitudes) {
    std::ranges::rotate(amplitudes, amplitudes.begin() + static_cast<std::ptrdiff_t>(random.below(64)));
  });
  const auto alignment = [](const Dataset& data, bool must_align) {
    return choose_matching(data, data.groups.codes(), {true, must_align}, Random(0), silent_monitor())
        .preprocessing.alignment;
  };
  EXPECT_EQ(alignment(steady, false), Alignment::none);
  EXPECT_EQ(alignment(steady, true), Alignment::echo);
  EXPECT_EQ(alignment(slipping, false), Alignment::echo);
}

TEST(SyntheticOutliers, LieFartherFromTheirSourceThanPerturbedCopies) {
  const Dataset data = peaked_profiles({0, 0, 200}, {96}, 1);
  Random random(1);
  std::array<std::vector<double>, 2> distances;
  std::vector<float> result(96);
  for (size_t row = 0; row < data.rows(); ++row) {
    for (size_t kind = 0; kind < 2; ++kind) {
      (kind == 0 ? perturb : make_outlier)(data.amplitudes[row], {96}, random, result);
      ASSERT_TRUE(is_valid_profile(result));
      distances[kind].push_back(kernels::squared_distance(result, data.amplitudes[row]));
    }
  }
  EXPECT_GT(metrics::auroc(distances[0], distances[1]), 0.95);
  EXPECT_GT(median(distances[0]), 0);
}

}  // namespace
}  // namespace hrrp
