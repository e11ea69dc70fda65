#include "decision/explanation.h"
#include "decision/session.h"
#include "model/description.h"
#include "support/recognition.h"
#include "training/recalibration.h"

namespace hrrp {
namespace {

Dataset seen_profiles() { return peaked_profiles({200, 200}, {96}, 1); }
Dataset unseen_profiles() { return peaked_profiles({400, 400, 200}, {96}, 2); }

void expect_good(const OpenSetMetrics& metrics) {
  EXPECT_GT(metrics.closed_set_accuracy, 0.98);
  EXPECT_NEAR(metrics.known_rejected, 0.06, 0.05);
  EXPECT_GT(metrics.unknown_rejected, 0.9);
}

Dataset louder_second_class(std::uint64_t seed) {
  return changed(in_two_classes(peaked_profiles({240}, {32}, seed)), [](size_t row, std::span<float> amplitudes) {
    for (float& value : amplitudes) value *= row < 120 ? 1 : 3;
  });
}

TEST(Default, EarnsTheLevelUnlessItIsToldToIgnoreIt) {
  const TrainedModel model = trained_on(louder_second_class(1));
  EXPECT_THAT(model.summary.relies_on, testing::Contains("level"));
  EXPECT_GT(metrics_by(model, louder_second_class(2)).closed_set_accuracy, 0.98);

  Warnings warnings;
  const TrainedModel blind = train(louder_second_class(1), {.epochs = 2, .ignore = {"level", "position"}}, warnings);
  EXPECT_THAT(blind.summary.relies_on, testing::IsEmpty());
  EXPECT_THAT(warnings.text, HasSubstr("near chance"));
}

TEST(Default, EarnsThePhaseAndThenNeedsIt) {
  const auto recordings = [](std::uint64_t seed) {
    return with_phase(in_two_classes(peaked_profiles({240}, {32}, seed)),
                      [](size_t row, size_t cell) { return static_cast<double>(row + (row < 120 ? 0 : cell)); });
  };
  const TrainedModel model = reloaded(model_to_bytes(trained_on(recordings(1))));
  EXPECT_THAT(model.summary.relies_on, testing::Contains("phase"));
  EXPECT_GT(metrics_by(model, recordings(2)).closed_set_accuracy, 0.98);
  const Dataset amplitudes = peaked_profiles({20}, {32}, 3);
  EXPECT_ERROR(scores_by(model, amplitudes), "relies on the phase");
  EXPECT_EQ(Session(model, {}).predict(amplitudes.amplitudes[0]).verdict, Verdict::invalid);
}

TEST(Default, IsBlindToALevelThatEarnsNothing) {
  const TrainedModel model = trained_on(seen_profiles());
  const Dataset louder = changed(unseen_profiles(), [](size_t /*row*/, std::span<float> amplitudes) {
    for (float& value : amplitudes) value *= 64;
  });
  EXPECT_EQ(scores_by(model, louder), scores_by(model, unseen_profiles()));
  expect_good(metrics_by(model, louder));
}

TEST(Default, KeepsPartsThatOnlyNameTheClassUnlessManyRowsShowNoNeed) {
  const auto has_trees = [](size_t rows) {
    const TrainedModel model = trained_on(peaked_profiles({rows, rows}, {32}, 1));
    EXPECT_GT(metrics_by(model, peaked_profiles({200, 200}, {32}, 2)).closed_set_accuracy, 0.99);
    return find_part(model.recognizer().parts(), "trees") != nullptr;
  };
  EXPECT_TRUE(has_trees(200));
  EXPECT_FALSE(has_trees(600));
}

TEST(Default, HoldsItsRateWhereRecordingsDifferMoreThanTheirRows) {
  const auto recordings = [](std::uint64_t seed) {
    return changed(peaked_profiles({600, 600}, {48}, seed), [&](size_t row, std::span<float> amplitudes) {
      Random own = Random(seed).stream(row / 20);
      for (float& value : amplitudes) value *= static_cast<float>(own.uniform(0.6, 1.4));
    });
  };
  const TrainedModel model = trained_on(recordings(1));
  EXPECT_EQ(model.summary.threshold_source, ThresholdSource::held_out_recordings);
  EXPECT_NEAR(metrics_by(model, recordings(2)).known_rejected, 0.06, 0.05);
}

TEST(Default, DoesNotCountBlocksAsRecordings) {
  Dataset data = peaked_profiles({100, 100}, {32}, 1);
  EXPECT_THAT(describe_threshold(trained_on(data)), HasSubstr("in 10 whole recordings;"));
  data.groups = {};
  for (size_t row = 0; row < data.rows(); ++row) data.groups.push_back(std::to_string(std::min<size_t>(row / 20, 5)));
  EXPECT_THAT(describe_threshold(trained_on(data)), HasSubstr("whole recordings or blocks"));
}

TEST(Default, HoldsItsRateForALooseClassAndForATightOne) {
  const auto second_is_loose = [](const std::vector<size_t>& rows, std::uint64_t seed) {
    Random random(seed);
    return changed(peaked_profiles(rows, {48}, seed), [&](size_t row, std::span<float> amplitudes) {
      for (float& value : amplitudes) value *= static_cast<float>(row < rows[0] ? 1 : random.uniform(0.4, 1.6));
    });
  };
  const TrainedModel model = trained_on(second_is_loose({600, 600}, 1));
  EXPECT_NEAR(metrics_by(model, second_is_loose({1000, 0}, 2)).known_rejected, 0.05, 0.035);
  EXPECT_NEAR(metrics_by(model, second_is_loose({0, 1000}, 3)).known_rejected, 0.05, 0.035);
}

TEST(Default, GivesProbabilitiesThatMatchHowOftenItIsRight) {
  const auto overlapping = [](std::uint64_t seed) {
    Random random(seed);
    return changed(in_two_classes(peaked_profiles({1200}, {32}, seed)), [&](size_t row, std::span<float> amplitudes) {
      const auto gain = static_cast<float>(std::exp(0.3 * random.normal() + (row < 600 ? 0 : 0.6)));
      for (float& value : amplitudes) value *= gain;
    });
  };
  const TrainedModel model = trained_on(overlapping(1));
  const Dataset test = overlapping(2);
  std::vector<double> confidence;
  for (const RowPrediction& line : Predictor(model, {.probabilities = true}).predict(test)) {
    ASSERT_NEAR(line.probabilities[0] + line.probabilities[1], 1, 1e-5);
    confidence.push_back(line.probabilities[line.nearest]);
  }
  const double accuracy = metrics_by(model, test).closed_set_accuracy;
  EXPECT_NEAR(accuracy, 0.84, 0.06);  // The classes lie two deviations apart.
  EXPECT_NEAR(mean(confidence), accuracy, 0.04);
  EXPECT_ERROR(Predictor(trained_on(test, {.recipe = "boundary", .epochs = 5}), {.probabilities = true}),
               "no calibrated probabilities");
}

TEST(Default, TrainsOnOneClass) {
  const OpenSetMetrics metrics =
      metrics_by(reloaded(model_to_bytes(trained_on(peaked_profiles({200}, {96}, 1)))), unseen_profiles());
  expect_good(metrics);
  EXPECT_ERROR(trained_on(peaked_profiles({200}, {96}, 1), {.recipe = "boundary"}), "two or more classes");
}

TEST(Blemishes, ZeroPaddingChangesNoScore) {
  const auto padded = [](Dataset data) {
    Matrix wider(data.rows(), 150, 0);
    for (size_t row = 0; row < data.rows(); ++row) std::ranges::copy(data.amplitudes[row], wider[row].begin() + 10);
    data.amplitudes = std::move(wider);
    data.format = Dataset::from_amplitudes({}, {150}).format;
    return data;
  };
  const TrainedModel model = reloaded(model_to_bytes(trained_on(padded(seen_profiles()))));
  EXPECT_EQ(scores_by(model, padded(unseen_profiles())), scores_by(trained_on(seen_profiles()), unseen_profiles()));
  const Explanation explanation = explain(model, padded(unseen_profiles()).profiles());
  EXPECT_NEAR(mean(explanation.shares[0].subspan(10, 96)) * 96, 1, 1e-4);
}

TEST(Blemishes, BlankedCellsAreFilled) {
  const auto blanked = [](const Dataset& data) {
    return changed(
        data, [](size_t row, std::span<float> amplitudes) { std::ranges::fill(amplitudes.first(4 + row % 20), 0.0F); });
  };
  const TrainedModel model = trained_on(blanked(seen_profiles()));
  EXPECT_TRUE(model.recognizer().conditioning().fills_blanks);
  expect_good(metrics_by(model, blanked(unseen_profiles())));
}

TEST(Blemishes, LogVideoIsMadeLinear) {
  const auto video = [](const Dataset& data) {
    return changed(data, [](size_t /*row*/, std::span<float> amplitudes) {
      for (float& value : amplitudes) value = std::max(std::round(2 * (20 * std::log10(value) + 70)), 0.0F);
    });
  };
  const TrainedModel model = trained_on(video(seen_profiles()));
  EXPECT_NEAR(model.recognizer().conditioning().db_per_unit, 0.5, 0.1);
  expect_good(metrics_by(model, video(unseen_profiles())));
  EXPECT_EQ(trained_on(seen_profiles()).recognizer().conditioning().db_per_unit, 0);
}

TEST(Blemishes, ACommonBackgroundIsRemoved) {
  const auto with_wall = [](const Dataset& given) {
    Random random(3);
    Dataset data = with_phase(given, [&](size_t, size_t) { return random.uniform(0, 6.283); });
    for (size_t row = 0; row < data.rows(); ++row) {
      Random wall(4);
      for (size_t i = 0; i < 96; ++i)
        data.amplitudes[row][i] =
            std::abs(as_complex(data.complex_cells[row])[i] += Complex(3.0 * wall.complex_normal()));
    }
    return data;
  };
  const TrainedModel model = reloaded(model_to_bytes(trained_on(with_wall(seen_profiles()))));
  expect_good(metrics_by(model, with_wall(unseen_profiles())));
}

TEST(Blemishes, RowsOfNoiseAreLeftOutOfTrainingCalibrationAndDwells) {
  Random random(1);
  const auto with_dropouts = [&](const Dataset& data) {
    return changed(data, [&](size_t row, std::span<float> amplitudes) {
      if (row % 8 == 0) fill_with_noise(amplitudes, random);
    });
  };
  Warnings warnings;
  const TrainedModel model = train(with_dropouts(seen_profiles()), {}, warnings);
  EXPECT_THAT(warnings.text, HasSubstr("of noise alone"));
  expect_good(metrics_by(model, unseen_profiles()));
  expect_good(metrics_by(recalibrate(model, with_dropouts(peaked_profiles({300, 300}, {96}, 3)), {}, warnings),
                         unseen_profiles()));
  std::array<std::vector<double>, 2> rejected;
  for (const RowPrediction& line :
       Predictor(model, {.dwell = 8}).predict(with_dropouts(peaked_profiles({800}, {96}, 4))))
    rejected[line.row % 8 == 0 ? 1 : 0].push_back(line.verdict == Verdict::unknown ? 1 : 0);
  EXPECT_LT(mean(rejected[0]), 0.2);
  EXPECT_GT(mean(rejected[1]), 0.97);
}

TEST(Blemishes, TheEmptySceneCanBeAClass) {
  Random random(1);
  const auto second_is_empty = [&](const Dataset& data) {
    return changed(data, [&](size_t row, std::span<float> amplitudes) {
      if (data.labels.name_at(row) == "b") fill_with_noise(amplitudes, random);
    });
  };
  const TrainedModel model = reloaded(model_to_bytes(trained_on(second_is_empty(seen_profiles()))));
  const OpenSetMetrics metrics = metrics_by(model, second_is_empty(peaked_profiles({0, 400, 200}, {96}, 2)));
  EXPECT_GT(metrics.closed_set_accuracy, 0.98);
  EXPECT_LT(metrics.known_rejected, 0.08);
  EXPECT_GT(metrics.unknown_rejected, 0.95);
}

TEST(Decider, NeverTakesAScoreThatIsNoNumberForKnown) {
  const Dataset data = seen_profiles();
  const TrainedModel model = trained_on(data);
  Dwell dwell(2);
  Decider decider(model, {.dwell = 2});
  EXPECT_EQ(decider.decide(data.profiles().slice(0, 1), {.score = NAN}, {}, dwell).verdict, Verdict::unknown);
  EXPECT_EQ(decider.decide(data.profiles().slice(0, 1), {.score = -1e3}, {}, dwell).verdict, Verdict::known);
}

TEST(Recalibration, HoldsTheRateOnOtherRowsAndRefusesAModelThatNoLongerFits) {
  const auto site = [](const std::vector<size_t>& rows, std::uint64_t seed) {
    Random random(seed);
    return changed(peaked_profiles(rows, {96}, seed), [&](size_t /*row*/, std::span<float> amplitudes) {
      for (float& value : amplitudes) value *= static_cast<float>(random.uniform(0.6, 1.4));
    });
  };
  const TrainedModel model = trained_on(seen_profiles());
  const Dataset later = site({400, 400, 200}, 5);
  EXPECT_GT(metrics_by(model, later).known_rejected, 0.3);
  expect_good(metrics_by(recalibrate(model, site({300, 300}, 4), {}, silent_monitor()), later));

  const Dataset others = in_two_classes(peaked_profiles({0, 0, 0, 100}, {96}, 6));
  EXPECT_ERROR(recalibrate(model, others, {}, silent_monitor()), "no longer fits");
  EXPECT_EQ(recalibrate(model, others, {}, silent_monitor(), true).calibration.scores.size(), 100);
}

TEST(RejectionWatch, NamesWhatDiffersFromTraining) {
  const auto two_levels = [](std::uint64_t seed) {
    return changed(in_two_classes(peaked_profiles({240}, {64, 3}, seed)), [](size_t row, std::span<float> amplitudes) {
      for (float& value : amplitudes) value *= row < 120 ? 1 : 1.5F;
    });
  };
  const TrainedModel model = trained_on(two_levels(1));
  const auto said_of = [&](const auto& change) {
    Warnings warnings;
    Predictor(model, {}).predict(
        changed(two_levels(2), [&](size_t /*row*/, std::span<float> values) { change(values); }), warnings);
    return warnings.text;
  };
  const auto each = [](const auto& map) {
    return [=](std::span<float> values) { std::ranges::transform(values, values.begin(), map); };
  };
  Random random(1);
  EXPECT_EQ(said_of([](std::span<float>) {}), "");
  EXPECT_THAT(said_of(each([](float value) { return 10 * value; })), HasSubstr("another gain"));
  EXPECT_THAT(said_of(each([](float value) { return 9 * value * value; })), HasSubstr("look like power"));
  EXPECT_THAT(said_of(each([&](float value) {
                return static_cast<float>(std::abs(double{value} + 0.15 * random.complex_normal()));
              })),
              HasSubstr("more noise"));
  EXPECT_THAT(said_of([](std::span<float> values) { std::ranges::fill(values.last(64), 0.0F); }),
              HasSubstr("channel 2 is dead"));
  EXPECT_THAT(said_of([](std::span<float> values) { std::ranges::rotate(values, values.end() - 9); }),
              HasSubstr("shift of +9"));
  EXPECT_THAT(said_of([](std::span<float> values) {
                for (size_t i = 5; i < values.size(); i += 64) values[i] += 2;
              }),
              HasSubstr("new background"));
}

TEST(Explanation, PointsAtTheCellThatWasChanged) {
  const Dataset test =
      changed(peaked_profiles({10}, {96}, 2), [](size_t /*row*/, std::span<float> amplitudes) { amplitudes[7] = 1; });
  const Explanation explanation = explain(trained_on(seen_profiles()), test.profiles());
  for (size_t row = 0; row < test.rows(); ++row) {
    EXPECT_EQ(argmax(explanation.shares[row]), 7);
    EXPECT_LT(explanation.nearest[row], 200);
  }
}

}  // namespace
}  // namespace hrrp
