#include "core/parallel.h"
#include "decision/predictor.h"
#include "experiment/scene_outcomes.h"
#include "model/model_file.h"
#include "scenes/single_targets.h"
#include "separation/segmenters.h"
#include "simulation/scene.h"
#include "simulation/vehicles.h"
#include "support/support.h"
#include "training/training.h"

namespace hrrp {
namespace {

const Dataset& split_of(const simulation::Splits& splits, std::string_view name) {
  return std::ranges::find(splits, name, &simulation::Splits::value_type::first)->second;
}

Dataset with_overlap(const Dataset& scenes, double overlap) {
  std::vector<size_t> rows = all_rows(scenes.rows());
  std::erase_if(rows, [&](size_t row) { return scenes.columns.at("overlap").number(row) != overlap; });
  return scenes.select(rows);
}

void scale_channel(Matrix& channel, float gain) {
  for (float& value : channel.values()) value *= gain;
}

class Scenes : public testing::Test {
 protected:
  TrainedModel trained(const Options& options) const { return train(splits_[0].second, options, silent_monitor()); }
  const Dataset& pairs() const { return split_of(splits_, "overlap"); }

  static SceneTally tally(const TrainedModel& model, const Dataset& data) {
    return SceneOutcomes(model.classes, data, Predictor(model, {}).predict(data)).tally();
  }

  static std::string doubts(const TrainedModel& model, const Dataset& data) {
    Warnings warnings;
    Predictor(model, {}).predict(data, warnings);
    return warnings.text;
  }

  simulation::Splits splits_ = simulation::simulate_vehicles({.train_rows = 200, .scenes = 20});
};

TEST_F(Scenes, TheDefaultIsTheSameWhateverTheLoudnessAndThreads) {
  const TrainedModel model = trained({.epochs = 1});
  const std::string bytes = model_to_bytes(model);
  with_threads(1, [&] { EXPECT_TRUE(model_to_bytes(trained({.epochs = 1})) == bytes); });

  Dataset louder = pairs();
  scale_channel(louder.sum, 1024);
  scale_channel(louder.diff, 1024);
  const std::vector<RowPrediction> expected = Predictor(model, {}).predict(pairs());
  const TrainedModel loaded = model_from_bytes(std::as_bytes(std::span(bytes)));
  EXPECT_TRUE(std::ranges::equal(Predictor(loaded, {}).predict(louder), expected, {}, &RowPrediction::score,
                                 &RowPrediction::score));
}

// One test, since training takes seconds.
TEST_F(Scenes, TheDefaultLabelsNewScenesRejectsStrangersAndPassesOverClutter) {
  splits_ = simulation::simulate_vehicles({.train_rows = 600, .scenes = 60});
  const TrainedModel model = trained({.reject_rate = 0.1});
  const SceneTally known = tally(model, pairs());
  EXPECT_GT(known.closed_rate(), 0.92);
  // The threshold is set on mixtures that are harder than these pairs, so it rejects under its rate, but not nothing.
  EXPECT_THAT(known.closed_rate() - known.rate(), testing::AllOf(testing::Gt(0.005), testing::Lt(0.1)));
  EXPECT_GT(tally(model, split_of(splits_, "strangers")).rate(), 0.75);

  // The targets have 26 to 32 dB.
  for (const auto& [fall_db, spread_db] : {std::pair(20.0, 0.0), {0.0, 6.0}}) {
    const simulation::Splits cluttered = simulation::simulate_vehicles(
        {.train_rows = 20, .scenes = 60, .clutter_db = 9, .clutter_fall_db = fall_db, .clutter_spread_db = spread_db});
    EXPECT_GT(tally(model, with_overlap(split_of(cluttered, "overlap"), 0.6)).closed_rate(), 0.88) << fall_db;
    const Dataset empty =
        simulation::observe({{24e9, 1e9, 208}, 500, simulation::radians(2.5), {100, fall_db, spread_db}},
                            std::vector<std::vector<simulation::PlacedVehicle>>(200), Random(1));
    const std::vector<RowPrediction> found = Predictor(model, {}).predict(empty);
    EXPECT_LE(std::ranges::count(found, Verdict::known, &RowPrediction::verdict), 3) << fall_db;
    EXPECT_GE(std::ranges::count(found, Verdict::empty, &RowPrediction::verdict), 180) << fall_db;
  }
}

TEST_F(Scenes, EverySegmenterKnowsNewSingleTargetsAndSurvivesSaving) {
  splits_ = simulation::simulate_vehicles({.train_rows = 4000, .scenes = 1});
  const Dataset others = simulation::simulate_vehicles({.train_rows = 400, .scenes = 1, .seed = 1})[0].second;
  for (const Segmenter& segmenter : segmenters()) {
    const std::string bytes = model_to_bytes(trained(
        {.recipe = std::string(segmenter.name), .k = segmenter.takes_count ? std::optional<size_t>(1) : std::nullopt}));
    const SceneTally result = tally(model_from_bytes(std::as_bytes(std::span(bytes))), others);
    EXPECT_GT(result.closed_rate(), 0.6) << segmenter.name;
    EXPECT_EQ(result.rate(), result.closed_rate()) << segmenter.name;
  }
}

TEST_F(Scenes, SwappedChannelsAndAWrongSlopeAreNamed) {
  const std::string bytes = model_to_bytes(trained({.recipe = "pi-dbscan"}));
  const TrainedModel model = model_from_bytes(std::as_bytes(std::span(bytes)));
  for (const auto& [name, data] : splits_) EXPECT_EQ(doubts(model, data), "") << name;
  EXPECT_EQ(doubts(model, with_overlap(pairs(), 1)), "");

  const auto changed = [&](double slope, float diff_gain) {
    Dataset data = pairs();
    data.columns["slope"] = Column(data.rows(), slope * data.columns["slope"].number(0));
    scale_channel(data.diff, diff_gain);
    return data;
  };
  for (const double slope : {0.25, 0.5, 2.0, 4.0})
    EXPECT_THAT(doubts(model, changed(slope, 1)), HasSubstr("the slope is")) << slope;
  for (const float gain : {0.25F, 4.0F}) {
    EXPECT_THAT(doubts(model, changed(1, gain)), HasSubstr("the gain of diff")) << gain;
    EXPECT_EQ(doubts(model, changed(gain, gain)), "") << "another radar, with its own slope";
  }

  for (auto& [name, data] : splits_) std::swap(data.sum, data.diff);
  EXPECT_THAT(doubts(model, pairs()), HasSubstr("swapped"));
  Warnings warnings;
  splits_[0].second.columns["noise_power"] = Column(200, 1e-4);
  const SingleTargets singles(splits_[0].second, warnings);
  EXPECT_THAT(warnings.text, HasSubstr("swapped"));
}

TEST_F(Scenes, AnEmptySceneHasNoTargetAndMissingGeometryIsNamed) {
  const TrainedModel model = trained({.recipe = "pi-dbscan"});
  Dataset data = pairs().select(std::array<size_t, 2>{0, 1});
  Random random(1);
  std::ranges::copy(normal_matrix(1, data.sum.columns(), random)[0], data.sum[0].begin());
  data.diff[1][7] = NAN;
  EXPECT_THAT(Predictor(model, {}).predict(data),
              ElementsAre(testing::Field(&RowPrediction::verdict, Verdict::empty),
                          testing::Field(&RowPrediction::verdict, Verdict::invalid)));
  data.columns.erase("slope");
  EXPECT_ERROR(Predictor(model, {}).predict(data), "--slope");
  data.columns.erase("range_m");
  EXPECT_ERROR(Predictor(model, {}).predict(data), "--range-m");
  data.format.grid.cell_m = 0;
  EXPECT_ERROR(Predictor(model, {}).predict(data), "--cell-m");
  data.sum = {};
  EXPECT_ERROR(Predictor(model, {}).predict(data), "needs the angle of each cell");
}

}  // namespace
}  // namespace hrrp
