#include "core/parallel.h"
#include "decision/predictor.h"
#include "experiment/scene_outcomes.h"
#include "model/model_file.h"
#include "separation/segmenters.h"
#include "simulation/vehicles.h"
#include "support/support.h"
#include "training/training.h"

namespace hrrp {
namespace {

class Scenes : public testing::Test {
 protected:
  TrainedModel trained(const Options& options) const { return train(splits_[0].second, options, silent_monitor()); }
  const Dataset& pairs() const { return splits_[1].second; }

  static SceneTally tally(const TrainedModel& model, const Dataset& data) {
    return SceneOutcomes(model.classes, data, Predictor(model, {}).predict(data)).tally();
  }

  simulation::Splits splits_ = simulation::simulate_vehicles({.train_rows = 200, .scenes = 20});
};

TEST_F(Scenes, TheDefaultSeparatesPairsWhateverTheirLoudnessAndThreads) {
  const TrainedModel model = trained({.epochs = 2});
  EXPECT_GT(tally(model, pairs()).closed_rate(), 0.8);
  const std::string bytes = model_to_bytes(model);
  with_threads(1, [&] { EXPECT_TRUE(model_to_bytes(trained({.epochs = 2})) == bytes); });

  Dataset louder = pairs();
  for (Matrix* channel : {&louder.sum, &louder.diff}) {
    for (float& value : channel->values()) value *= 1024;
  }
  const std::vector<RowPrediction> expected = Predictor(model, {}).predict(pairs());
  const TrainedModel loaded = model_from_bytes(std::as_bytes(std::span(bytes)));
  EXPECT_TRUE(std::ranges::equal(Predictor(loaded, {}).predict(louder), expected, {}, &RowPrediction::score,
                                 &RowPrediction::score));
}

TEST_F(Scenes, EverySegmenterKnowsSingleTargetsAndSurvivesSaving) {
  splits_ = simulation::simulate_vehicles({.train_rows = 4000, .scenes = 1});
  for (const Segmenter& segmenter : segmenters()) {
    const std::string name(segmenter.name);
    const std::string bytes =
        model_to_bytes(trained({.recipe = name, .k = name == "k-means" ? std::optional<size_t>(1) : std::nullopt}));
    EXPECT_GT(tally(model_from_bytes(std::as_bytes(std::span(bytes))), splits_[0].second).closed_rate(), 0.6) << name;
  }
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
