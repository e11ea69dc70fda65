#include "scenes/unmixing_recognizer.h"

#include "core/error.h"
#include "core/statistics.h"
#include "core/text.h"
#include "kernels/vector.h"
#include "scenes/unmixing_training.h"

namespace hrrp {
namespace {

// Scores are log odds of "no known target". These are chances of 12% and 0.1%, and one beyond any real score.
constexpr double kDoubtful = -2;
constexpr double kCertain = -7;
constexpr double kUnheard = 20;
// Features are centred and scaled by their usual values, so that the counter needs no normalisation of its own.
constexpr double kUsualScore = 3;
constexpr double kUsualEvidence = 4;
constexpr double kUsualInterference = 0.25;
constexpr double kUsualGapSteps = 4;
constexpr double kUsualPeak = 1000;
constexpr double kUsualWeakestShare = 0.1;

struct UnmixingWork {
  Scene prepared;
  Separator separator;
  SegmentJudge judge;
  Matrix counts;
  nn::FrozenNetwork::Scratch scratch;
  TargetList targets;
};

}  // namespace

SegmentJudge::Judged SegmentJudge::classify(const Separator& separator, const nn::Classifier& network,
                                            const Candidate& candidate) {
  input_.resize(1, network.features.input_size());
  embedding_.resize(1, network.features.output_size());
  outputs_.resize(1, network.head.output_size());
  separator.draw(candidate, input_[0]);
  network.features.run(input_, embedding_, scratch_);
  network.head.run(embedding_, outputs_, scratch_);
  const std::span<const float> known = outputs_[0].first(outputs_.columns() - 1);
  return {candidate, argmax(known), outputs_[0].back() - known[argmax(known)]};
}

// A cut must give two likely targets that are both better than the whole, or
// one certain target from a whole that is none.
void SegmentJudge::add_in_line(Separator& separator, const nn::Classifier& network, Judged whole,
                               std::vector<Judged>& targets) {
  std::array<size_t, Separator::kMostCuts> cuts{};
  const size_t count = whole.score > kDoubtful ? separator.find_cuts(whole.candidate, cuts) : 0;
  std::optional<std::pair<Judged, Judged>> best;
  double least = HUGE_VAL;
  for (const size_t cut : std::span(cuts).first(count)) {
    Candidate front = whole.candidate;
    Candidate back = whole.candidate;
    front.cells.end = back.cells.begin = cut;
    const std::pair pieces(classify(separator, network, front), classify(separator, network, back));
    const auto [better, worse] = std::minmax(pieces.first.score, pieces.second.score);
    const bool is_plain =
        (worse < std::min(whole.score, -kDoubtful) && better < 0) || (better < kCertain && whole.score > 0);
    if (!is_plain || better + worse >= least) continue;
    least = better + worse;
    best = pieces;
  }
  if (!best) return targets.push_back(whole);
  add_in_line(separator, network, best->first, targets);
  add_in_line(separator, network, best->second, targets);
}

void SegmentJudge::add_guess_features(const Separator& separator, size_t abreast) {
  const std::vector<Judged>& targets = targets_[abreast - 1];
  double worst = targets.size() < abreast ? kUnheard : -HUGE_VAL;
  double best = kUnheard;
  double sum = 0;
  for (const Judged& target : targets) {
    best = std::min(best, target.score);
    worst = std::max(worst, target.score);
    sum += target.score;
  }
  add_feature(worst / kUsualScore);
  add_feature(static_cast<double>(targets.size()) - static_cast<double>(abreast));
  if (abreast == 1) return;
  double weakest = HUGE_VAL;
  for (size_t index = 0; index < abreast; ++index)
    weakest = std::min<double>(weakest, kernels::sum(separator.powers(separator.whole(abreast, index))));
  add_feature(best / kUsualScore);
  add_feature(separator.narrowest_gap(abreast) - kUsualGapSteps);
  add_feature(sum / (2 * kUsualScore));
  add_feature((separator.guess(abreast).evidence - separator.guess(abreast - 1).evidence) / kUsualEvidence);
  add_feature(
      std::log10((weakest / kernels::sum(separator.powers(separator.whole(1, 0))) + 1e-6) / kUsualWeakestShare));
}

// Clutter has no bearing, or is a few spikes. So is a target of a guess that has too many. Numbers of cells stop at the
// shortest class, so that they say nothing of a long target.
void SegmentJudge::add_clutter_features(const Separator& separator) {
  const size_t shortest = separator.scale().shortest;
  const auto standing_share = [&](const Candidate& candidate) {
    const std::span<const float> powers = separator.powers(candidate);
    const auto standing = powers.size() - static_cast<size_t>(kernels::tally_up_to(powers, kStandingPower).count);
    return share(std::min(standing, shortest) + 1, shortest + 1);
  };
  const std::span<const float> all = separator.powers(separator.whole(1, 0));
  add_feature(std::log10(separator.diffuseness() + 1e-3) + 1);
  add_feature(std::log(standing_share(separator.whole(1, 0))));
  add_feature(std::log10(kernels::finite_maximum(all) / kernels::sum(all)) + 1);
  add_feature(2 * share(separator.standing_cells(), all.size()) - 1);
  for (size_t abreast = 2; abreast <= kMostAbreast; ++abreast) {
    double fewest = 1;
    for (size_t index = 0; index < abreast; ++index)
      fewest = std::min(fewest, standing_share(separator.whole(abreast, index)));
    add_feature(std::log(fewest));
    const std::array<double, kMostAbreast>& bearings = separator.guess(abreast).bearings;
    add_feature((bearings[abreast - 1] - bearings[0]) / separator.scale().step / kUsualGapSteps -
                static_cast<double>(abreast - 1));
  }
}

void SegmentJudge::judge(Separator& separator, const nn::Classifier& network) {
  added_ = 0;
  add_feature(separator.guess(1).evidence / static_cast<double>(separator.standing_cells()));
  add_feature(separator.interference() / kUsualInterference);
  add_feature(std::log10(kernels::finite_maximum(separator.powers(separator.whole(1, 0))) / kUsualPeak));
  for (size_t abreast = 1; abreast <= kMostAbreast; ++abreast) {
    std::vector<Judged>& targets = targets_[abreast - 1];
    targets.clear();
    for (size_t index = 0; index < abreast; ++index) {
      const Candidate candidate = separator.whole(abreast, index);
      if (separator.is_audible(candidate))
        add_in_line(separator, network, classify(separator, network, candidate), targets);
    }
    add_guess_features(separator, abreast);
  }
  add_clutter_features(separator);
}

UnmixingRecognizer::UnmixingRecognizer(const BundleReader& bundle, size_t classes)
    : scale_(TargetScale::load(bundle.section("scale"))),
      network_(nn::Classifier::load(bundle.section("network"), Separator::input_extent(scale_).size(), classes + 1)),
      counter_(nn::FrozenNetwork::load(bundle.section("counter"),
                                       bundle.has("counter_features")
                                           ? bundle.count("counter_features", 1, SegmentJudge::kFeatures)
                                           : SegmentJudge::kFeaturesWithoutClutter)) {
  require(counter_.output_size() == kMostAbreast || counter_.output_size() == SegmentJudge::kOnlyClutter + 1,
          "its counter has {} outputs", counter_.output_size());
}

void UnmixingRecognizer::save(const BundleWriter& bundle) const {
  scale_.save(bundle.section("scale"));
  network_.save(bundle.section("network"));
  bundle.count("counter_features", counter_.input_size());
  counter_.save(bundle.section("counter"));
}

std::vector<std::string> UnmixingRecognizer::describe(const Summary& summary, double cell_m) const {
  return {fmt::format("Targets are {:.3g} to {:.3g} m long, and are told apart from {:.3g} m across range{}.",
                      cell_m * static_cast<double>(scale_.shortest), cell_m * static_cast<double>(scale_.longest),
                      static_cast<double>(kLeastApart) * scale_.step,
                      scale_.angle_only ? ", by the recorded angle alone"
                                        : fmt::format("; the channels differ in phase by {:.1f} degrees",
                                                      scale_.phase_error * 180 / std::numbers::pi)),
          fmt::format("The network was trained for {} on {} of the recordings.",
                      counted(summary.count("epochs"), "epoch"), counted(summary.count("mixtures"), "mixture"))};
}

std::optional<Calibration> UnmixingRecognizer::calibrate_on_mixtures(const Dataset& singles, Monitor& monitor) const {
  return hrrp::calibrate_on_mixtures(*this, singles, monitor);
}

std::span<const FoundTarget> UnmixingRecognizer::find(const Scene& scene, AnyScratch& scratch) const {
  Scene& prepared = scratch.get<UnmixingWork>().prepared = scene;
  scale_.prepare(prepared);
  return find_in_prepared(prepared, scratch);
}

std::span<const FoundTarget> UnmixingRecognizer::find_in_prepared(const Scene& scene, AnyScratch& scratch) const {
  auto& work = scratch.get<UnmixingWork>();
  Separator& separator = work.separator;
  work.targets.clear();
  for (size_t segment = 0, segments = separator.start(scene, scale_); segment < segments; ++segment) {
    separator.open(segment);
    work.judge.judge(separator, network_);
    work.counts.resize(1, counter_.output_size());
    counter_.run({work.judge.features().data(), 1, counter_.input_size()}, work.counts, work.scratch);
    if (argmax(work.counts[0]) == SegmentJudge::kOnlyClutter) continue;
    size_t abreast = argmax(work.counts[0]) + 1;
    if (work.judge.targets(abreast).empty()) abreast = 1;
    for (const auto& [candidate, nearest, score] : work.judge.targets(abreast)) {
      FoundTarget& target = work.targets.add(scene.cells());
      kernels::scale(separator.powers(candidate), 1 / separator.gain(),
                     std::span(target.powers).subspan(candidate.cells.begin));
      target.range_m = scene.range_at(separator.centre(candidate));
      target.cross_range_m = separator.bearing(candidate);
      target.nearest = nearest;
      target.score = score;
    }
  }
  return work.targets.in_order_of_range();
}

}  // namespace hrrp
