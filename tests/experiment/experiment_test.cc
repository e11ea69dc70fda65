#include "experiment/run.h"
#include "experiment/tsne.h"
#include "neighbors/neighbor_index.h"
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

TEST(Trial, SplitsByRecordingAndDrawsTheUnknownsAnew) {
  const Dataset data = peaked_profiles({200, 200, 200, 200}, {16}, 1);
  std::set<std::vector<std::string>> draws;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const Trial trial(data, std::nullopt, {}, seed, silent_monitor());
    EXPECT_EQ(trial.test.rows(), 240);
    EXPECT_EQ(trial.train.rows(), 420);
    for (const std::string& group : trial.train.groups.names())
      EXPECT_EQ(trial.test.groups.code_of(group), Labels::kMissing);
    draws.insert(trial.unknown_classes());
  }
  EXPECT_GT(draws.size(), 1);
}

TEST(Run, ReportsALineThatFailsAndKeepsTheRest) {
  const Trial trial(peaked_profiles({2, 60}, {32}, 1), peaked_profiles({20, 20, 20}, {32}, 2), {}, 0, silent_monitor());
  const auto ran =
      hrrp::Run::perform(units_for({"openmax", "ocsvm"}, false)[0], trial, {.epochs = 40}, false, silent_monitor());
  const auto run = hrrp::Run::from_bytes(ran.to_bytes());
  ASSERT_EQ(run.results.size(), 2);
  EXPECT_EQ(run.results[0].metrics.auroc, ran.results[0].metrics.auroc);
  EXPECT_THAT(run.results[1].error, HasSubstr("the class \"a\""));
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
