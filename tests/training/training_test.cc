#include "training/training.h"

#include "archive/byte_source.h"
#include "core/parallel.h"
#include "decision/predictor.h"
#include "decision/session.h"
#include "experiment/outcomes.h"
#include "kernels/targets.h"
#include "model/model_file.h"
#include "support/profiles.h"
#include "support/property.h"
#include "support/recognition.h"

namespace hrrp {
namespace {

class Recipes : public testing::TestWithParam<std::string> {
 protected:
  static TrainedModel trained(const Dataset& data, Options options = {}) {
    options.recipe = GetParam();
    options.epochs = 8;
    return train(data, options, silent_monitor());
  }

  Dataset training_ = peaked_profiles({120, 120}, {32}, 1);
  Dataset test_ = peaked_profiles({100, 100, 0, 100}, {32}, 2);
};

INSTANTIATE_TEST_SUITE_P(OneTarget, Recipes, testing::Values("auto", "boundary"),
                         [](const auto& test) { return test.param; });

TEST_P(Recipes, GiveTheSameBitsOnAnyThreadsAfterSavingAndInAnyBatch) {
  const TrainedModel model = trained(training_);
  const std::string bytes = model_to_bytes(model);
  with_threads(1, [&] { EXPECT_TRUE(model_to_bytes(trained(training_)) == bytes); });
  const std::vector<double> scores = scores_by(model, test_);
  EXPECT_EQ(scores_by(reloaded(bytes), test_), scores);
  Session session(model, {});
  for (size_t row = 0; row < test_.rows(); ++row) ASSERT_EQ(session.predict(test_.amplitudes[row]).score, scores[row]);
  EXPECT_GT(metrics_by(model, test_).auroc, 0.95);
  EXPECT_GT(metrics_by(model, test_).closed_set_accuracy, 0.99);
}

TEST_P(Recipes, GiveTheSameLabelsOnEveryInstructionSet) {
  const TrainedModel model = trained(training_);
  const std::vector<RowPrediction> expected = Predictor(model, {}).predict(test_);
  for (const std::string& target : kernels::available_targets()) {
    const kernels::TargetOverride held(target);
    const TrainedModel there = reloaded(model_to_bytes(model));
    for (const RowPrediction& found : Predictor(there, {}).predict(test_))
      ASSERT_EQ(found.label(there), expected[found.row].label(model)) << target;
  }
}

TEST_P(Recipes, TakeAnyLengthAndChannels) {
  for (const Geometry geometry : {Geometry{16, 1}, Geometry{37, 3}}) {
    EXPECT_GT(
        metrics_by(trained(peaked_profiles({60, 0, 0, 60}, geometry, 1)), peaked_profiles({20, 0, 0, 20}, geometry, 2))
            .closed_set_accuracy,
        0.9);
  }
}

TEST_P(Recipes, NeverTakeNoiseOrAConstantForAKnownClass) {
  const TrainedModel model = trained(peaked_profiles({60, 60}, {64}, 1));
  Session session(model, {});
  Random random(1);
  std::vector<float> row(64, 3);
  EXPECT_EQ(session.predict(row).verdict, Verdict::unknown);
  for (int trial = 0; trial < 30; ++trial) {
    for (float& value : row) value = static_cast<float>(std::abs(random.complex_normal()));
    EXPECT_EQ(session.predict(row).verdict, Verdict::unknown);
  }
  EXPECT_EQ(session.predict(std::vector<float>(64, 0)).verdict, Verdict::invalid);
  EXPECT_EQ(session.predict(std::vector<float>(64, NAN)).verdict, Verdict::invalid);
}

TEST_P(Recipes, ThinTheReferenceSetWhenAsked) {
  const TrainedModel model = trained(training_, {.max_bank = 40});
  EXPECT_EQ(model.references.size(), 40);
  EXPECT_LT(metrics_by(model, test_).known_rejected, 0.3);
  EXPECT_GT(metrics_by(model, test_).unknown_rejected, 0.7);
}

TEST(Default, HoldsItsRejectRateOnNewRecordingsAndForARareClass) {
  Dataset data = peaked_profiles({10'000, 0, 600}, {32}, 1);
  data.append(peaked_profiles({0, 200}, {32}, 4).select(evenly_spaced(all_rows(200), 10)));
  const TrainedModel model = train(data, {.epochs = 2}, silent_monitor());
  EXPECT_NEAR(metrics_by(model, peaked_profiles({1000, 0, 1000}, {32}, 2)).known_rejected, 0.055, 0.045);
  const OpenSetMetrics rare = metrics_by(model, peaked_profiles({0, 400}, {32}, 3));
  EXPECT_GT(rare.closed_set_accuracy, 0.95);
  EXPECT_LT(rare.known_rejected, 0.25);
}

TEST(Scores, AllLearnAndSurviveSaving) {
  const Dataset training = peaked_profiles({300, 300}, {32}, 1);
  const Dataset test = peaked_profiles({60, 60, 60, 60}, {32}, 2);
  for (const std::string& score : score_names()) {
    const TrainedModel model = train(
        training, {.epochs = score.ends_with("ae") ? 60U : 10U, .loss = "softmax", .score = score}, silent_monitor());
    EXPECT_GT(metrics_by(model, test).auroc, 0.7) << score;
    EXPECT_EQ(scores_by(reloaded(model_to_bytes(model)), test), scores_by(model, test)) << score;
  }
}

TEST(Training, NamesWhatIsTooFew) {
  EXPECT_ERROR(train(peaked_profiles({2, 2}, {16}, 1), {.recipe = "boundary"}, silent_monitor()),
               "k = 5 neighbours need more than 5 training rows, and there are n = 4");
  EXPECT_ERROR(train(peaked_profiles({5, 5}, {16}, 1), {}, silent_monitor()),
               "a reject rate of 0.05 needs at least 19");
}

TEST(Training, WarnsOfAClassThatIsOnlyNoise) {
  Dataset data = peaked_profiles({40, 40, 40}, {64}, 1);
  Random random(1);
  for (float& value : data.amplitudes.slice(80, 120).values())
    value = static_cast<float>(std::abs(random.complex_normal()));
  Warnings warnings;
  train(data, {.recipe = "boundary", .epochs = 10}, warnings);
  EXPECT_THAT(warnings.text, HasSubstr("look like noise only, with no echo: c"));
}

TEST(Manifest, KeepsAnyNamesAndNumbers) {
  check_property([] {
    const std::string text = *rc::gen::container<std::string>(rc::gen::inRange<char>(0, 127)) + "客机";
    const double number = std::ldexp(*rc::gen::arbitrary<double>(), *rc::gen::inRange(-900, 900));
    const BundleWriter writer;
    writer.section("a").texts("names", {text});
    writer.number("a/number", number);
    const std::string bytes = writer.bytes();
    const BundleReader reader{ZipReader(std::as_bytes(std::span(bytes)))};
    RC_ASSERT(reader.texts("a/names")[0] == text && reader.section("a").number("number") == number);
  });
}

}  // namespace
}  // namespace hrrp
