#include "separation/mixtures.h"

#include "core/statistics.h"
#include "separation/clutter.h"
#include "signal/noise.h"

namespace hrrp {
namespace {

struct Interval {
  double low;
  double high;

  double draw(Random& random) const { return random.uniform(low, high); }
};

// Pairs are what the method is for. Singles keep it from splitting every target.
constexpr double kSingleShare = 0.25;
constexpr double kTripleShare = 0.2;

// Overlaps, as shares of the shorter target. Below 0 there is a gap; beyond 1 it lies anywhere inside the longer.
constexpr Interval kAbreastOverlap{-0.3, 1.25};
constexpr Interval kInLineOverlap{-0.7, -0.1};
constexpr double kInLineShare = 0.15;  // Of the pairs.
// Distances across range, in the scale's steps. Nearer than about three, two bearings cannot be told apart. Three
// targets are seldom all far apart, since they must fit in the beam.
constexpr Interval kInLineSteps{0, 1.5};
constexpr Interval kNearbySteps{2.8, 6.5};
constexpr Interval kFarSteps{6.5, 13};
constexpr double kNearbyPairs = 0.7;
constexpr double kNearbyTriples = 0.85;

// A usual mixture's level against that of the quietest class. Above 40 dB, more signal changes nothing.
constexpr Interval kAboutUsualDb{-3, 6};
constexpr double kLoudestDb = 40;
// The deviation of each target from the level of its mixture.
constexpr double kFluctuationDb = 3;

// Of the mixtures with clutter, so that the counter learns clutter by itself.
constexpr double kEmptyShare = 0.35;
// How far the clutter stays under the targets, so that they can still be labelled.
constexpr double kClutterUnderDb = 12;
// Clutter that stands higher over the floor than this is better reported as an unknown target.
constexpr double kLoudestClutterDb = 25;
// Dividing by a sloping floor tilts a target, by up to this much along the longest class.
constexpr double kTiltDb = 7;

// The log of a synthetic outlier's length over a real one's. Most are near 1, where length alone cannot tell.
constexpr double kSimilarLengthShare = 0.7;
constexpr Interval kSimilarLength{-0.25, 0.25};
constexpr Interval kAnyLength{-0.9, 0.7};
// Some are one target with a longer or shorter middle, if that changes its length by more than aspect does.
constexpr double kStretchedShare = 0.3;
constexpr double kLeastStretch = 0.08;
// How far a joint moves from even spacing, in pieces, and the log of a piece's gain: 3.5 dB either way.
constexpr Interval kJointSlip{-0.3, 0.3};
constexpr Interval kPieceGain{-0.4, 0.4};

// An echo keeps a margin at each end, for the cells that are too faint to be strong.
constexpr size_t kMarginsInTarget = 8;
// A scatterer fills about two and a half cells.
constexpr double kNewScattererChance = 0.4;

// As the simulators measure it: the mean power of the cells within 20 dB of the peak.
float level_of(std::span<const Complex> cells) {
  std::vector<float> powers;
  powers.reserve(cells.size());
  for (const Complex cell : cells) powers.push_back(square(cell.real()) + square(cell.imag()));
  std::erase_if(powers, [least = std::ranges::max(powers) / 100](float power) { return power < least; });
  return static_cast<float>(mean(powers)) + 1e-30F;
}

}  // namespace

MixtureMaker::MixtureMaker(std::span<const Scene> singles, std::span<const size_t> labels, size_t classes,
                           const TargetScale& scale)
    : scale_(scale), margin_(scale.shortest / kMarginsInTarget + 1), cell_m_(singles[0].cell_m), echoes_(classes) {
  std::vector<std::vector<double>> levels(classes);
  for (size_t i = 0; i < singles.size(); ++i) {
    const Scene& scene = singles[i];
    const CellRun extent = extent_of(scene.powers);
    const float level = level_of(scene.sum);
    const float bearing = bearing_of(scene);
    Echo echo{.noise = 1 / level, .offset_noise = scene.offset_noise};
    for (size_t cell = extent.begin; cell < extent.end + 2 * margin_; ++cell) {
      const bool recorded = cell >= margin_ && cell < scene.cells() + margin_;
      echo.sum.push_back(recorded ? scene.sum[cell - margin_] / std::sqrt(level) : 0);
      echo.offset.push_back(recorded ? scene.offset[cell - margin_] / std::sqrt(level) - bearing * echo.sum.back() : 0);
    }
    // A false alarm far from the target would make it seem vast.
    if (extent.size() <= 2 * scale.longest || echoes_[labels[i]].empty()) echoes_[labels[i]].push_back(std::move(echo));
    levels[labels[i]].push_back(10 * std::log10(level));
  }
  for (size_t label = 0; label < classes; ++label) {
    if (levels[label].empty()) continue;
    present_.push_back(label);
    quietest_db_ = std::min(quietest_db_, median(levels[label]));
  }
}

// Pieces of real targets, some turned round or mirrored, joined to about a real length or to any.
MixtureMaker::Echo MixtureMaker::synthetic_outlier(Random& random) const {
  const auto draw_any = [&]() -> const Echo& { return draw(draw_label(random), random); };
  const Echo& first = draw_any();
  const double stretch = std::exp((random.chance(kSimilarLengthShare) ? kSimilarLength : kAnyLength).draw(random));
  const size_t length =
      2 * margin_ + std::max<size_t>(round_to_size(stretch * static_cast<double>(first.sum.size() - 2 * margin_)), 1);
  const size_t pieces = 2 + random.below(3) + length / (scale_.longest + 2 * margin_);
  const bool keeps_ends = std::abs(stretch - 1) > kLeastStretch && random.chance(kStretchedShare);
  Echo result{.noise = first.noise, .offset_noise = first.offset_noise};
  for (size_t piece = 0; piece < pieces; ++piece) {
    const bool is_last = piece + 1 == pieces;
    const Echo& source = keeps_ends ? first : draw_any();
    const size_t wanted = round_to_size(
        static_cast<double>(length) *
        (is_last ? 1 : (static_cast<double>(piece + 1) + kJointSlip.draw(random)) / static_cast<double>(pieces)));
    const size_t count = std::min(wanted - std::min(wanted, result.sum.size()), source.sum.size() - margin_);
    const size_t room = source.sum.size() - count;
    const size_t inner = std::min(margin_ + random.below(room - std::min(room, 2 * margin_) + 1), room);
    const size_t start = piece == 0 ? 0 : (is_last ? room : inner);
    const bool turned = !keeps_ends && random.chance(0.5);
    const auto gain = static_cast<float>(keeps_ends ? 1 : std::exp(kPieceGain.draw(random)));
    const auto side = static_cast<float>(keeps_ends ? 1 : random.sign());
    for (size_t i = start; i < start + count; ++i) {
      const size_t cell = turned ? source.sum.size() - 1 - i : i;
      result.sum.push_back(gain * source.sum[cell]);
      result.offset.push_back(gain * side * source.offset[cell]);
    }
  }
  // Pieces of very short targets may not fill the margins.
  result.sum.resize(std::max(result.sum.size(), 2 * margin_ + 1));
  result.offset.resize(result.sum.size());
  return result;
}

// The tilt is for each cell.
void MixtureMaker::add(const Echo& echo, double snr_db, double tilt_db, Random& random, Part& part, Scene& scene,
                       std::span<float> noise) const {
  const double first_db = snr_db - tilt_db * static_cast<double>(echo.sum.size()) / 2;
  const auto growth = static_cast<float>(std::pow(10, tilt_db / 20));
  Complex gain(std::pow(10, first_db / 20) * random.phase());
  part.powers.assign(scene.cells(), 0);
  for (size_t i = 0; i < echo.sum.size(); ++i, gain *= growth) {
    // Where only amplitudes were recorded, the phase is drawn at random. It changes from one scatterer to the next.
    if (scale_.angle_only && random.chance(kNewScattererChance)) gain *= Complex(random.phase());
    const size_t cell = part.cells.begin - margin_ + i;
    const Complex sum = gain * echo.sum[i];
    scene.sum[cell] += sum;
    scene.offset[cell] += gain * echo.offset[i] + static_cast<float>(part.bearing) * sum;
    part.powers[cell] = square(sum.real()) + square(sum.imag());
    noise[cell] += (square(gain.real()) + square(gain.imag())) * echo.noise;
  }
}

std::vector<MixtureMaker::Echo> MixtureMaker::draw_parts(size_t count, double outlier_share, Random& random,
                                                         std::vector<Part>& parts) const {
  std::vector<Echo> echoes;
  parts.resize(count);
  for (Part& part : parts) {
    part.label = random.chance(outlier_share) ? echoes_.size() : draw_label(random);
    echoes.push_back(part.label == echoes_.size() ? synthetic_outlier(random) : draw(part.label, random));
  }
  return echoes;
}

// Each part is placed against the one before. The first cell of all is `border`, and the middle bearing is 0.
void MixtureMaker::lay_out(std::span<const Echo> echoes, size_t border, Random& random, std::span<Part> parts) const {
  const auto length_of = [&](size_t i) { return echoes[i].sum.size() - 2 * margin_; };
  const bool is_pair = parts.size() == 2;
  std::vector<double> starts{0};
  parts[0].bearing = 0;
  for (size_t i = 1; i < parts.size(); ++i) {
    const auto before = static_cast<double>(length_of(i - 1));
    const auto length = static_cast<double>(length_of(i));
    const bool in_line = is_pair && random.chance(kInLineShare);
    const double overlap = (in_line ? kInLineOverlap : kAbreastOverlap).draw(random);
    const double distance = (before + length) / 2 - std::min(overlap, 1.0) * std::min(before, length);
    const Interval steps =
        in_line ? kInLineSteps : (random.chance(is_pair ? kNearbyPairs : kNearbyTriples) ? kNearbySteps : kFarSteps);
    parts[i].bearing = parts[i - 1].bearing + steps.draw(random) * scale_.step;
    starts.push_back(starts.back() + (before - length) / 2 +
                     distance * (overlap > 1 ? random.uniform(-1, 1) : random.sign()));
  }
  const double middle = parts.back().bearing / 2;
  for (size_t i = 0; i < parts.size(); ++i) {
    const size_t begin = border + round_to_size(starts[i] - std::ranges::min(starts));
    parts[i].cells = {begin, begin + length_of(i)};
    parts[i].bearing -= middle;
  }
}

double MixtureMaker::draw_level_db(const Contents& contents, Random& random) const {
  const double usual_db = std::min(quietest_db_, kLoudestDb);
  if (!random.chance(contents.faint_share)) return usual_db + kAboutUsualDb.draw(random);
  return random.uniform(std::min(contents.faintest_db, usual_db + kAboutUsualDb.low), usual_db + kAboutUsualDb.low);
}

void MixtureMaker::make(const Contents& contents, Random& random, Mixture& mixture) const {
  const double choice = random.uniform();
  const size_t count = choice < kSingleShare ? 1 : (choice < 1 - kTripleShare ? 2 : 3);
  const std::vector<Echo> echoes = draw_parts(count, contents.outlier_share, random, mixture.parts);
  const bool has_clutter = random.chance(contents.clutter_share);
  // The border holds all the cells that a segment takes in. In clutter, spikes draw it out further.
  const size_t border = margin_ + (has_clutter ? scale_.longest : scale_.longest / 3);
  lay_out(echoes, border, random, mixture.parts);

  Scene& scene = mixture.scene;
  const size_t cells =
      std::ranges::max(mixture.parts, {}, [](const Part& part) { return part.cells.end; }).cells.end + border;
  scene.sum.assign(cells, 0);
  scene.offset.assign(cells, 0);
  scene.powers.assign(cells, 0);
  scene.offset_noise = echoes[0].offset_noise;
  scene.cell_m = cell_m_;
  if (has_clutter && random.chance(kEmptyShare)) mixture.parts.clear();
  const double level_db = draw_level_db(contents, random);
  const double tilt_db = has_clutter ? random.uniform(-kTiltDb, kTiltDb) / static_cast<double>(scale_.longest) : 0;
  for (size_t i = 0; i < mixture.parts.size(); ++i)
    add(echoes[i], level_db + kFluctuationDb * random.normal(), tilt_db, random, mixture.parts[i], scene, scene.powers);
  // The recordings bring their own noise, and more is added up to a power of 1.
  for (float& missing : scene.powers) missing = std::max(1 - missing, 0.0F);
  add_noise(scene.sum, scene.powers, 1, random);
  add_noise(scene.offset, scene.powers, scene.offset_noise, random);
  if (has_clutter) add_clutter(mixture.parts.empty() ? kLoudestClutterDb : level_db - kClutterUnderDb, random, scene);
  scene.measure();
  if (scale_.angle_only) scene.drop_phase();
}

}  // namespace hrrp
