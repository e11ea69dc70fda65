#include "experiment/run.h"
#include "experiment/sweeps.h"
#include "experiment/tsne.h"
#include "neighbors/neighbor_index.h"
#include "report/standings_report.h"
#include "support/profiles.h"
#include "support/support.h"

namespace hrrp {
namespace {

TEST(Tsne, KeepsClustersApart) {
  Random random(1);
  Matrix rows = normal_matrix(150, 20, random);
  for (size_t row = 0; row < rows.rows(); ++row) rows[row][row % 3] += 12;
  const NeighborIndex map(tsne(rows));
  const std::vector<Neighbor> found = map.search(map.references(), 10);
  for (size_t i = 0; i < found.size(); ++i) ASSERT_EQ(found[i].row % 3, i / 10 % 3);
}

// Sessions that each hold every class, as against the recordings of one class that peaked_profiles has.
Dataset in_sessions(Dataset data, size_t sessions) {
  data.groups = {};
  for (size_t row = 0; row < data.rows(); ++row) data.groups.push_back(fmt::format("s{}", 12 - row % sessions));
  return data;
}

Splitter splitter_of(const Dataset& data, const SplitOptions& options) {
  return {data, std::nullopt, options, silent_monitor()};
}

void expect_apart(const Trial& trial) {
  for (const std::string& group : trial.train.groups.names())
    EXPECT_EQ(trial.test.groups.code_of(group), Labels::kMissing);
}

TEST(Splitter, SetsRecordingsAsideAndDrawsTheUnknownsAnew) {
  const Dataset data = peaked_profiles({200, 200, 200, 200}, {16}, 1);
  for (const Dataset& grouped : {data, in_sessions(data, 10)}) {
    const Splitter splitter = splitter_of(grouped, {.seeds = 6});
    std::set<std::vector<std::string>> draws;
    for (const Split& split : splitter.splits()) {
      const Trial trial = splitter.trial(split);
      EXPECT_EQ(trial.test.rows(), 240);
      EXPECT_EQ(trial.train.rows(), 420);
      expect_apart(trial);
      draws.insert(split.unknown_classes);
    }
    EXPECT_GT(draws.size(), 1);
  }
}

TEST(Splitter, LeavesEachSessionOutWithOneDrawASeed) {
  const Splitter splitter =
      splitter_of(in_sessions(peaked_profiles({40, 40, 40}, {16}, 1), 4), {.seeds = 2, .folds = "group"});
  std::vector<std::string> names;
  for (const Split& split : splitter.splits()) {
    const Trial trial = splitter.trial(split);
    EXPECT_THAT(trial.test.groups.names(), ElementsAre(names.emplace_back(split.fold_name)));
    EXPECT_EQ(trial.train.rows(), 60);
    EXPECT_EQ(split.unknown_classes, splitter.splits()[4 * split.seed].unknown_classes);
    EXPECT_EQ(trial.train.labels.code_of(split.unknown_classes.at(0)), Labels::kMissing);
  }
  EXPECT_THAT(names, ElementsAre("s9", "s10", "s11", "s12", "s9", "s10", "s11", "s12"));
}

TEST(Splitter, LendsUnknownRecordingsToAFoldOfOneClass) {
  const Splitter splitter =
      splitter_of(peaked_profiles({60, 60, 40}, {16}, 1), {.seeds = 1, .folds = "group", .classes = {{}, {"c"}}});
  ASSERT_EQ(splitter.splits().size(), 6);
  for (const Split& split : splitter.splits()) {
    EXPECT_EQ(split.test_rows, 20 + 40);
    expect_apart(splitter.trial(split));
  }
}

TEST(Splitter, DealsEveryRowToOneFoldAndEachClassEvenly) {
  const Splitter splitter =
      splitter_of(peaked_profiles({120, 60, 180}, {16}, 1), {.seeds = 1, .folds = "3", .closed_set = true});
  std::set<std::string> tested;
  for (const Split& split : splitter.splits()) {
    const Trial trial = splitter.trial(split);
    expect_apart(trial);
    EXPECT_THAT(trial.test.labels.rows_by_code(),
                ElementsAre(testing::SizeIs(40), testing::SizeIs(20), testing::SizeIs(60)));
    tested.insert(trial.test.groups.names().begin(), trial.test.groups.names().end());
  }
  EXPECT_EQ(tested.size(), 18);
  EXPECT_TRUE(splitter.is_closed());
}

TEST(Splitter, DoesNotTakeAClassOfOneRecordingForUnknown) {
  const Splitter splitter =
      splitter_of(peaked_profiles({40, 40, 20}, {16}, 1), {.seeds = 1, .folds = "group", .closed_set = true});
  EXPECT_EQ(splitter.splits().size(), 4);
  EXPECT_ERROR(splitter_of(peaked_profiles({20, 20, 20}, {16}, 1), {.folds = "group"}), "are in one fold");
  EXPECT_ERROR(splitter_of(peaked_profiles({40, 40}, {16}, 1), {.folds = "5"}), "there are 4");
}

TEST(Sweeps, NoiseHasTheAskedPowerAndKeepsThePhaseInStep) {
  Dataset data = Dataset::from_amplitudes(Matrix(100, 4000, 5), {4000});
  data.complex_cells = Matrix(100, 8000);
  for (size_t i = 0; i < 800'000; ++i) data.complex_cells.values()[i] = i % 2 == 0 ? 3 : 4;
  const Dataset noisy = with_noise(data, 10, Random(1));
  double power = 0;
  for (size_t cell = 0; cell < 400'000; ++cell) {
    const std::complex<float> value = as_complex(noisy.complex_cells.values())[cell];
    ASSERT_FLOAT_EQ(noisy.amplitudes.values()[cell], std::abs(value));
    power += std::norm(value - std::complex(3.0F, 4.0F)) / 400'000;
  }
  EXPECT_NEAR(power, 2.5, 0.015);  // Its standard error is 2.5 / sqrt(400,000) = 0.004.
}

TEST(Sweeps, FewerRowsAreAmongMore) {
  const Dataset data = peaked_profiles({30, 4}, {16}, 1);
  const Dataset few = with_rows_a_class(data, 2, Random(1));
  const Dataset more = with_rows_a_class(data, 10, Random(1));
  EXPECT_EQ(few.rows(), 4);
  EXPECT_EQ(more.rows(), 14);
  EXPECT_THAT(few.file_rows, testing::IsSubsetOf(more.file_rows));
}

TEST(Resampling, GivesTheWorkedIntervals) {
  // s = 0.1 and t(2) = 4.303, so half the interval is 0.4303 sqrt(1 / 3), or with two folds to train 0.4303 sqrt(5 /
  // 6).
  const std::vector<double> values{0.4, 0.5, NAN, 0.6};
  EXPECT_NEAR(Resampling().estimate(values).high, 0.74843, 1e-4);
  EXPECT_NEAR(Resampling{.test_to_train = 0.5}.estimate(values).low, 0.10719, 1e-4);
  EXPECT_EQ(Resampling().estimate({0.9, 1.0}).high, 1);
  EXPECT_EQ(Resampling().estimate({0.1, 0.0}).low, 0);
  EXPECT_TRUE(std::isnan(Resampling{.repeats_one_test = true}.estimate({0.7, 0.7, 0.7}).low));
}

TEST(Standings, AWinnerIsNamedOnlyWherePairedDifferencesSupportOne) {
  const Entry first{"first"};
  const Entry second{"second"};
  const auto headline = [&](std::vector<double> ours, std::vector<double> theirs) {
    return report::headline_of(ranked({{&second, std::move(theirs)}, {&first, std::move(ours)}}, {}),
                               {"auroc", "AUROC"}, "");
  };
  // The splits differ far more than the methods, and only pairing shows the steady gap.
  EXPECT_THAT(headline({0.61, 0.812, 0.911}, {0.6, 0.8, 0.9}), HasSubstr("The best method is first"));
  EXPECT_THAT(headline({0.911, 0.61, 0.812}, {0.6, 0.8, 0.9}), HasSubstr("do not show that it beats second"));
  EXPECT_THAT(headline({0.99}, {0.5}), HasSubstr("no winner is shown: one measurement"));
}

TEST(Runs, ReportALineThatFailsAndKeepTheRest) {
  const Unit unit = units_for({"openmax", "ocsvm"}, {}, Task::open_set)[0];
  const auto done =
      hrrp::Run::perform({unit, {.epochs = 40}},
                         {peaked_profiles({2, 60}, {32}, 1), peaked_profiles({20, 20, 20}, {32}, 2)}, silent_monitor());
  const auto kept = hrrp::Run::from_bytes(done.to_bytes(), unit);
  ASSERT_EQ(kept.results.size(), 3);
  EXPECT_EQ(kept.results[0].metrics.auroc, done.results[0].metrics.auroc);
  EXPECT_THAT(kept.results[2].error, HasSubstr("the class \"a\""));
}

TEST(Intervals, WidenWhenRowsShareRecordings) {
  Random random(1);
  std::vector<RowPrediction> predictions;
  std::vector<std::string> names;
  std::vector<size_t> recordings;
  for (size_t recording = 0; recording < 20; ++recording) {
    predictions.insert(predictions.end(), 50,
                       {.verdict = Verdict::known, .score = random.normal() + static_cast<double>(recording % 2)});
    names.insert(names.end(), 50, recording % 2 == 0 ? "known" : "new");
    recordings.insert(recordings.end(), 50, recording);
  }
  const Outcomes outcomes({"known", "other"}, Labels(names), predictions);
  const auto width = [&](std::span<const size_t> units) {
    const auto [low, high] = outcomes.intervals(units, Random(0));
    return high.auroc - low.auroc;
  };
  EXPECT_NEAR(width(recordings) / width(all_rows(1000)), std::sqrt(50), 2.5);
}

}  // namespace
}  // namespace hrrp
