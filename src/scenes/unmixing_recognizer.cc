#include "scenes/unmixing_recognizer.h"

#include "core/error.h"
#include "core/statistics.h"
#include "core/text.h"
#include "kernels/vector.h"
#include "scenes/unmixing_training.h"

namespace hrrp {
namespace {

// Scores are log odds of "no known target".
constexpr double kDoubtful = -2;
constexpr double kCertain = -7;

struct UnmixingWork {
  Scene prepared;
  Separator separator;
  SegmentJudge judge;
  Matrix counts{1, kMostAbreast};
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

void SegmentJudge::judge(Separator& separator, const nn::Classifier& network) {
  const auto cells = static_cast<double>(separator.standing_cells());
  size_t next = 0;
  const auto add_feature = [&](double value) { features_[0][next++] = static_cast<float>(std::asinh(value)); };
  add_feature(separator.guess(1).evidence / cells);
  add_feature(4 * separator.interference());
  add_feature(std::log10(kernels::finite_maximum(separator.powers(separator.whole(1, 0)))) - 3);
  for (size_t abreast = 1; abreast <= kMostAbreast; ++abreast) {
    std::vector<Judged>& targets = targets_[abreast - 1];
    targets.clear();
    double weakest = HUGE_VAL;
    for (size_t index = 0; index < abreast; ++index) {
      const Candidate candidate = separator.whole(abreast, index);
      weakest = std::min<double>(weakest, kernels::sum(separator.powers(candidate)));
      if (separator.is_audible(candidate))
        add_in_line(separator, network, classify(separator, network, candidate), targets);
    }
    double worst = targets.size() < abreast ? 20 : -HUGE_VAL;
    double best = 20;
    double sum = 0;
    for (const Judged& target : targets) {
      best = std::min(best, target.score);
      worst = std::max(worst, target.score);
      sum += target.score;
    }
    add_feature(worst / 3);
    add_feature(static_cast<double>(targets.size()) - static_cast<double>(abreast));
    if (abreast == 1) continue;
    add_feature(best / 3);
    add_feature(separator.narrowest_gap(abreast) - 4);
    add_feature(sum / 6);
    add_feature((separator.guess(abreast).evidence - separator.guess(abreast - 1).evidence) / 4);
    add_feature(std::log10(weakest / kernels::sum(separator.powers(separator.whole(1, 0))) + 1e-6) + 1);
  }
}

UnmixingRecognizer::UnmixingRecognizer(const BundleReader& bundle, size_t classes)
    : scale_(TargetScale::load(bundle.section("scale"))),
      network_(nn::Classifier::load(bundle.section("network"), Separator::input_extent(scale_).size(), classes + 1)),
      counter_(nn::FrozenNetwork::load(bundle.section("counter"), SegmentJudge::kFeatures)) {
  require(counter_.output_size() == kMostAbreast, "its counter has {} outputs", counter_.output_size());
}

void UnmixingRecognizer::save(const BundleWriter& bundle) const {
  scale_.save(bundle.section("scale"));
  network_.save(bundle.section("network"));
  counter_.save(bundle.section("counter"));
}

std::vector<std::string> UnmixingRecognizer::describe(const Summary& summary, double cell_m) const {
  return {fmt::format("Targets are {:.3g} to {:.3g} m long, and are told apart from {:.3g} m across range{}.",
                      cell_m * static_cast<double>(scale_.shortest), cell_m * static_cast<double>(scale_.longest),
                      3 * scale_.step,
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
    counter_.run(work.judge.features(), work.counts, work.scratch);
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
