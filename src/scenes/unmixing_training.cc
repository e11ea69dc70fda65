#include "scenes/unmixing_training.h"

#include "calibration/hold_out.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "core/text.h"
#include "nn/dense.h"
#include "nn/stage.h"
#include "scenes/single_targets.h"
#include "scenes/unmixing_recognizer.h"
#include "separation/mixtures.h"

namespace hrrp {
namespace {

using Mixture = MixtureMaker::Mixture;
using Part = MixtureMaker::Part;

// Two bearings within this many steps are one.
constexpr double kNearSteps = 2.1;
// A candidate is a part if it has all but this share of the part's strong cells, and no more than it of another's.
constexpr double kSlightShare = 0.1;

// The target network sees synthetic outliers about as often as a class. The counter sees fewer, since they are rare in
// use and it would learn to excuse a bad score. Both learn down to the SNR at which a target has hardly a strong cell.
constexpr MixtureMaker::Contents kForTargets{
    .outlier_share = 0.33, .clutter_share = 0.2, .faint_share = 0.45, .faintest_db = 8};
constexpr MixtureMaker::Contents kForCounter{
    .outlier_share = 0.16, .clutter_share = 0.3, .faint_share = 0.45, .faintest_db = 8};
// The faintest targets score badly, and would set a threshold that lets clear strangers pass.
constexpr MixtureMaker::Contents kForThreshold{.faint_share = 0.35, .faintest_db = 12};

// Wrong candidates teach "no known target", but must not outnumber the right ones. These are the chances of taking the
// pieces of a whole target, of cutting at the quietest place, as prediction does first, and of taking a wrong count.
constexpr double kSplitWholeChance = 0.2;
constexpr double kQuietestCutChance = 0.6;
constexpr double kWrongCountChance = 0.4;

// Mixtures for the target network. More of the same recordings add little, and the inputs are held in memory: the last
// limit is on mixtures times the floats of an input.
constexpr size_t kMixturesForRecording = 16;
constexpr size_t kFewestMixtures = 2000;
constexpr size_t kMostMixtures = 80'000;
constexpr size_t kMostInputFloats = 64'000'000;
// The counter is small, so it needs fewer mixtures and can afford more epochs.
constexpr size_t kMixturesForCounterMixture = 4;
constexpr size_t kCounterEpochs = 20;
// More mixtures of the same few recordings would promise a finer rate than they can give.
constexpr size_t kCalibrationMixturesForRecording = 2;
constexpr size_t kMostCalibrationMixtures = 4000;

// No real target is this many times as wide as it is long.
constexpr double kImplausibleWidth = 4;

struct Examples {
  Matrix inputs;
  std::vector<size_t> labels;

  std::span<float> add(size_t width, size_t label) {
    inputs.resize(labels.size() + 1, width);
    labels.push_back(label);
    return inputs[labels.size() - 1];
  }
};

// Calls `collect(mixture, random, result)` for each mixture, on all threads, and returns the results in order.
template <class Result, class Collect>
std::vector<Result> over_mixtures(const MixtureMaker& maker, size_t count, const MixtureMaker::Contents& contents,
                                  const Random& random, std::string_view task, Monitor& monitor,
                                  const Collect& collect) {
  constexpr size_t kChunk = 64;
  constexpr size_t kBetweenReports = 32;
  std::vector<Result> results(chunk_count(count, kChunk));
  for (size_t first = 0; first < results.size(); first += kBetweenReports) {
    monitor.progress(task, first, results.size());
    parallel_for(std::min(kBetweenReports, results.size() - first), [&](size_t i) {
      Random draws = random.stream(first + i);
      Mixture mixture;
      for (size_t made = 0; made < kChunk; ++made) {
        maker.make(contents, draws, mixture);
        collect(mixture, draws, results[first + i]);
      }
    });
  }
  monitor.progress(task, results.size(), results.size());
  return results;
}

nn::Classifier train_on(const std::vector<Examples>& pool, nn::ClassifierTraining training, Random random,
                        Monitor& monitor) {
  std::vector<std::pair<const Examples*, size_t>> places;
  for (const Examples& examples : pool) {
    for (size_t row = 0; row < examples.labels.size(); ++row) places.emplace_back(&examples, row);
  }
  require(places.size() >= nn::kBatchRows,
          "the targets are too faint to learn from: mixtures of them show too few strong cells");
  training.loss = "softmax";
  training.rate = nn::cosine_rate;
  training.rows = all_rows(places.size());
  training.example = [&](size_t index, Random& /*random*/, std::span<float> input) {
    const auto [examples, row] = places[index];
    std::ranges::copy(examples->inputs[row], input.begin());
    return examples->labels[row];
  };
  return nn::train_classifier(training, random, monitor);
}

bool is_at(const Part& part, double cell, double bearing, const TargetScale& scale) {
  return std::abs(bearing - part.bearing) < kNearSteps * scale.step &&
         cell > static_cast<double>(part.cells.begin) - 1 && cell < static_cast<double>(part.cells.end);
}

size_t strong_cells(const Part& part, CellRun run) {
  return static_cast<size_t>(std::ranges::count_if(std::span(part.powers).subspan(run.begin, run.size()),
                                                   [](float power) { return power > kStrongPower; }));
}

// The parts heard in a segment, less those in line behind another. It is 0 where there is only clutter.
size_t true_abreast(const Mixture& mixture, CellRun segment, const TargetScale& scale) {
  size_t count = 0;
  double last = -HUGE_VAL;
  for (const Part& part : mixture.parts) {
    if (strong_cells(part, segment) == 0) continue;
    count += part.bearing - std::exchange(last, part.bearing) > kNearSteps * scale.step ? 1 : 0;
  }
  // Noise can lift a faint part's cell to a strong one.
  const auto stands_out = [&](const Part& part) {
    return std::ranges::max(std::span(part.powers).subspan(segment.begin, segment.size())) > kStandingPower;
  };
  return count == 0 && std::ranges::any_of(mixture.parts, stands_out) ? 1 : count;
}

// The part that a candidate is: at its place, nearly all of it, and with little of any other part on its bearing.
const Part* part_of(const Separator& separator, const Candidate& candidate, const Mixture& mixture,
                    const TargetScale& scale) {
  const Part* found = nullptr;
  for (const Part& part : mixture.parts) {
    const double inside =
        share(strong_cells(part, candidate.cells), std::max<size_t>(strong_cells(part, {0, part.powers.size()}), 1));
    if (std::abs(separator.bearing(candidate) - part.bearing) >= kNearSteps * scale.step || inside <= kSlightShare)
      continue;
    if (found != nullptr || inside < 1 - kSlightShare) return nullptr;
    found = &part;
  }
  return found != nullptr && is_at(*found, separator.centre(candidate), separator.bearing(candidate), scale) ? found
                                                                                                             : nullptr;
}

// The candidates of the true count, a few of another count, and the pieces of long ones. Any that is no known target
// joins the synthetic outliers.
void add_inputs(const Mixture& mixture, const TargetScale& scale, size_t classes, Random& random, Examples& examples) {
  thread_local Separator separator;
  const auto add = [&](const Candidate& candidate, bool has_true_count) {
    const Part* part = part_of(separator, candidate, mixture, scale);
    if (part != nullptr && !has_true_count && candidate.abreast > 1) return;
    separator.draw(candidate, examples.add(Separator::input_extent(scale).size(),
                                           part != nullptr && has_true_count ? part->label : classes));
  };
  for (size_t segment = 0, segments = separator.start(mixture.scene, scale); segment < segments; ++segment) {
    separator.open(segment);
    const size_t abreast = std::max<size_t>(true_abreast(mixture, separator.segment(), scale), 1);
    for (size_t index = 0; index < abreast; ++index) {
      const Candidate whole = separator.whole(abreast, index);
      if (!separator.is_audible(whole)) continue;
      add(whole, true);
      std::array<size_t, Separator::kMostCuts> cuts{};
      const size_t count = separator.find_cuts(whole, cuts);
      const bool is_one = part_of(separator, whole, mixture, scale) != nullptr;
      if (count == 0 || (is_one && !random.chance(kSplitWholeChance))) continue;
      const size_t cut = cuts[random.chance(kQuietestCutChance) ? 0 : random.below(count)];
      add({abreast, index, {whole.cells.begin, cut}}, true);
      add({abreast, index, {cut, whole.cells.end}}, true);
    }
    const size_t other = 1 + random.below(kMostAbreast);
    const Candidate wrong = separator.whole(other, random.below(other));
    if (other != abreast && random.chance(kWrongCountChance) && separator.is_audible(wrong)) add(wrong, false);
  }
}

nn::Network target_network(nn::Extent input, Random& random) {
  nn::Network network(input);
  network.add<nn::Stage>(nn::Stage::Options{.filters = 16, .width = 5}, random)
      .add<nn::Stage>(nn::Stage::Options{.filters = 32, .width = 5}, random)
      .add<nn::Stage>(nn::Stage::Options{.filters = 48, .width = 5}, random)
      .add<nn::Dense>(nn::kFeatureSize, nn::kRelu, random);
  return network;
}

nn::Network counting_network(nn::Extent input, Random& random) {
  nn::Network network(input);
  network.add<nn::Dense>(size_t{48}, nn::kRelu, random).add<nn::Dense>(size_t{32}, nn::kRelu, random);
  return network;
}

nn::FrozenNetwork train_counter(const MixtureMaker& maker, size_t mixtures, const TargetScale& scale,
                                const nn::Classifier& network, const Random& random, Monitor& monitor) {
  const auto add_features = [&](const Mixture& mixture, Random& /*random*/, Examples& examples) {
    thread_local Separator separator;
    thread_local SegmentJudge judge;
    for (size_t segment = 0, segments = separator.start(mixture.scene, scale); segment < segments; ++segment) {
      separator.open(segment);
      judge.judge(separator, network);
      const size_t abreast = true_abreast(mixture, separator.segment(), scale);
      const size_t label = abreast == 0 ? SegmentJudge::kOnlyClutter : abreast - 1;
      std::ranges::copy(judge.features()[0], examples.add(SegmentJudge::kFeatures, label).begin());
    }
  };
  const nn::Classifier counter =
      train_on(over_mixtures<Examples>(maker, mixtures, kForCounter, random, "counting", monitor, add_features),
               {.input = {1, SegmentJudge::kFeatures},
                .classes = SegmentJudge::kOnlyClutter + 1,
                .schedule = {kCounterEpochs},
                .task = "counting",
                .architecture = counting_network},
               random.stream("network"), monitor);
  return counter.features.followed_by(counter.head);
}

MixtureMaker maker_of(const SingleTargets& singles, std::span<const size_t> chosen, size_t classes,
                      const TargetScale& scale) {
  std::vector<Scene> scenes = gather(singles.scenes, chosen);
  for (Scene& scene : scenes) scale.prepare(scene);
  return {scenes, gather(singles.labels, chosen), classes, scale};
}

Calibration calibrate(const UnmixingRecognizer& recognizer, const MixtureMaker& maker, size_t recordings,
                      const Random& random, Monitor& monitor) {
  const auto add_scores = [&](const Mixture& mixture, Random& /*random*/, std::vector<double>& scores) {
    thread_local AnyScratch scratch;
    for (const FoundTarget& target : recognizer.find_in_prepared(mixture.scene, scratch)) {
      const auto is_it = [&](const Part& part) {
        return is_at(part, target.range_m / mixture.scene.cell_m, target.cross_range_m, recognizer.scale());
      };
      if (std::ranges::any_of(mixture.parts, is_it)) scores.push_back(target.score);
    }
  };
  Calibration calibration;
  for (const std::vector<double>& scores : over_mixtures<std::vector<double>>(
           maker, std::min(kCalibrationMixturesForRecording * recordings, kMostCalibrationMixtures), kForThreshold,
           random, "calibrating", monitor, add_scores)) {
    calibration.scores.insert(calibration.scores.end(), scores.begin(), scores.end());
  }
  calibration.blocks = all_rows(calibration.scores.size());
  return calibration;
}

}  // namespace

Calibration calibrate_on_mixtures(const UnmixingRecognizer& recognizer, const Dataset& data, Monitor& monitor) {
  const SingleTargets singles(data, monitor);
  const size_t count = singles.rows.size();
  return calibrate(recognizer, maker_of(singles, all_rows(count), data.labels.names().size(), recognizer.scale()),
                   count, Random(0), monitor);
}

FittedSceneRecognizer fit_unmixing(const Dataset& data, const Options& options, Monitor& monitor) {
  require(!options.k && !options.max_bank,
          "--k and --max-bank are for one target a profile; the default for several keeps no reference set");
  const SingleTargets singles(data, monitor);
  const size_t classes = data.labels.names().size();
  const Random random(options.seed);
  const HoldOut hold_out(data.select(singles.rows), 1, random);
  const std::vector<size_t> held = hold_out.held_rows(0);
  require_enough_scores(held.size(), options.rate());
  const TargetScale scale = TargetScale::learn(singles.scenes, singles.labels, classes);
  const double cell_m = data.format.grid.cell_m;
  if (const double length_m = cell_m * static_cast<double>(scale.longest); scale.step > kImplausibleWidth * length_m) {
    monitor.warn(fmt::format(
        "targets {:.3g} m long spread {:.3g} m across range; angle must be in radians, and slope for each radian",
        length_m, scale.step));
  }
  const MixtureMaker maker = maker_of(singles, hold_out.training_rows(0), classes, scale);

  const nn::Extent input = Separator::input_extent(scale);
  const size_t mixtures = std::min(
      {kMostMixtures, kMixturesForRecording * singles.rows.size() + kFewestMixtures, kMostInputFloats / input.size()});
  const size_t epochs = options.epochs.value_or(kUnmixingEpochs);
  const auto add_examples = [&](const Mixture& mixture, Random& draws, Examples& examples) {
    add_inputs(mixture, scale, classes, draws, examples);
  };
  nn::Classifier network = train_on(
      over_mixtures<Examples>(maker, mixtures, kForTargets, random.stream("pictures"), "mixing", monitor, add_examples),
      {.input = input, .classes = classes + 1, .schedule = {epochs}, .architecture = target_network},
      random.stream("network"), monitor);
  nn::FrozenNetwork counter =
      train_counter(maker, mixtures / kMixturesForCounterMixture, scale, network, random.stream("counter"), monitor);
  const auto recognizer = std::make_shared<UnmixingRecognizer>(scale, std::move(network), std::move(counter));
  FittedSceneRecognizer fitted{recognizer, calibrate(*recognizer, maker_of(singles, held, classes, scale), held.size(),
                                                     random.stream("calibration"), monitor)};
  require_enough_scores(fitted.calibration.scores.size(), options.rate());
  fitted.summary = {.threshold_source = ThresholdSource::held_out_mixtures,
                    .figures = {{"epochs", epochs}, {"mixtures", mixtures}, {"calibration_rows", held.size()}}};
  return fitted;
}

}  // namespace hrrp
