#include "training/updating.h"
#include "model/description.h"
#include "support/recognition.h"

namespace hrrp {
namespace {

class Updating : public testing::TestWithParam<std::string> {
 protected:
  static TrainedModel trained(const Dataset& data) { return trained_on(data, {.recipe = GetParam(), .epochs = 15}); }

  Dataset test_ = peaked_profiles({200, 200, 200, 200}, {48}, 9);
};

INSTANTIATE_TEST_SUITE_P(OneTarget, Updating, testing::Values("auto", "boundary"),
                         [](const auto& test) { return test.param; });

TEST_P(Updating, LearnsANewClassFromItsRowsAlone) {
  const TrainedModel old = reloaded(model_to_bytes(trained(peaked_profiles({120, 120}, {48}, 1))));
  const TrainedModel model =
      reloaded(model_to_bytes(update(old, peaked_profiles({0, 0, 80}, {48}, 2), {}, silent_monitor())));
  EXPECT_THAT(model.classes, ElementsAre("a", "b", "c"));
  EXPECT_THAT(describe_training(model), testing::Contains("An update added 80 rows, and learned c."));
  const OpenSetMetrics metrics = metrics_by(model, test_);
  EXPECT_GT(metrics.closed_set_accuracy, 0.98);
  EXPECT_GT(metrics.auroc, 0.95);
  EXPECT_GT(metrics.known_rejected, 0.01);
  EXPECT_LT(metrics.known_rejected,
            GetParam() == "auto" ? 0.12 : 0.3);  // The published rule rejects more than its rate.
}

TEST_P(Updating, ForgetsAClassAndItsRows) {
  const TrainedModel old = trained(peaked_profiles({120, 100, 120}, {48}, 1));
  const TrainedModel model = reloaded(model_to_bytes(update(old, {}, {"b"}, silent_monitor())));
  EXPECT_THAT(model.classes, ElementsAre("a", "c"));
  EXPECT_EQ(model.references.size(), 240);
  EXPECT_GT(metrics_by(model, peaked_profiles({100, 100}, {48}, 2)).unknown_rejected, 0.95);
  EXPECT_GT(metrics_by(model, test_).closed_set_accuracy, 0.98);
}

TEST_P(Updating, SaysWhatIsWrongWithItsInput) {
  const Dataset data = peaked_profiles({120, 120}, {48}, 1);
  const TrainedModel model = trained(data);
  EXPECT_ERROR(update(model, data, {}, silent_monitor()), "holds 240 of these 240 profiles already");
  EXPECT_ERROR(update(model, peaked_profiles({0, 0, 20}, {32}, 2), {}, silent_monitor()), "32 cells");
  EXPECT_ERROR(update(model, {}, {"z"}, silent_monitor()), "no class \"z\"");
  EXPECT_ERROR(update(model, {}, {"a", "b"}, silent_monitor()), "every class");

  Dataset twin = peaked_profiles({0, 120}, {48}, 2);
  twin.labels = Labels(std::vector<std::string>(120, "twin"));
  Warnings warnings;
  update(model, twin, {}, warnings);
  EXPECT_THAT(warnings.text, HasSubstr(R"("twin" cannot be told from "b")"));
}

TEST(Update, TakesAModelOfFormat1WhereItHoldsEnough) {
  const auto saved = [](const char* name) { return load_model(Path(HRRP_SAVED_MODELS) / name); };
  const TrainedModel boundary = saved("boundary.hrrp");
  EXPECT_EQ(update(boundary, peaked_profiles({40}, {32}, 1), {}, silent_monitor()).classes.size(),
            boundary.classes.size() + 1);
  EXPECT_ERROR(require_updatable(saved("auto.hrrp")), "format 1");
  EXPECT_ERROR(require_updatable(saved("auto-scenes.hrrp")), "for scenes cannot be updated");
}

TEST(Migration, KeepsTheOptionsTheSummaryAndTheScoresOfFormat1) {
  const TrainedModel old = load_model(Path(HRRP_SAVED_MODELS) / "auto.hrrp");
  EXPECT_EQ(old.options.recipe, "auto");
  EXPECT_EQ(old.summary.count("epochs"), 411);
  EXPECT_EQ(old.summary.figure("auroc_left_out"), 0.771);
  EXPECT_EQ(old.summary.threshold_source, ThresholdSource::held_out_blocks);
  const Dataset data = peaked_profiles({20}, {32}, 1);
  EXPECT_EQ(scores_by(reloaded(model_to_bytes(old)), data), scores_by(old, data));
}

}  // namespace
}  // namespace hrrp
