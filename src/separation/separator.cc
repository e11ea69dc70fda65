#include "separation/separator.h"

#include "core/statistics.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

// The fewest standing cells of a segment. One spike of clutter seldom fills so many.
constexpr size_t kFewestStanding = 3;
// The loudest peak that the networks are shown: some over the training targets' usual one, kept to 27 to 37 dB.
constexpr double kOverUsualPeak = 3;
constexpr double kLowestUsualPeak = 500;
constexpr double kHighestUsualPeak = 5000;

constexpr size_t kChannels = 4;
// The input spans 35 dB under the target's peak; this is that in log power.
constexpr float kInputDepth = 8;
// Under 6 dB, a cell's y / s is all noise.
constexpr float kLeastForBearing = 4;
// In steps: the distance from a target's bearing that is an input of 1, which is the usual distance to a neighbour.
constexpr double kBearingReach = 4;
constexpr float kMostReaches = 1.5F;

// A target's fade is seldom longer than 60% of the longest class.
size_t longest_gap(const TargetScale& scale) { return std::max(scale.gap, 3 * scale.longest / 5); }

// From 0 at the input's depth to 1 at the peak. A neighbour may be louder.
float level(float power, float peak) {
  return std::clamp(1 + std::log(power / peak + 1e-9F) / kInputDepth, 0.0F, 2.0F);
}

}  // namespace

// It is 1.75 times the longest class, since a centroid is off centre, and a multiple of 8 for three halvings.
nn::Extent Separator::input_extent(const TargetScale& scale) {
  return {std::max<size_t>((7 * scale.longest / 4 + 7) / 8 * 8, 16), kChannels};
}

size_t Separator::start(const Scene& scene, const TargetScale& scale) {
  given_ = &scene;
  scene_ = scene;
  scale_ = &scale;
  standing_.clear();
  runs_.clear();
  for (size_t cell = 0; cell < scene.cells(); ++cell) {
    if (scene.powers[cell] > kStandingPower) standing_.push_back(cell);
  }
  for (size_t begin = 0, end = 1; end <= standing_.size(); ++end) {
    if (end < standing_.size() && standing_[end] - standing_[end - 1] <= longest_gap(scale)) continue;
    const bool has_strong = std::ranges::any_of(std::span(standing_).subspan(begin, end - begin),
                                                [&](size_t cell) { return scene.powers[cell] > kStrongPower; });
    if (has_strong && end - begin >= std::min(kFewestStanding, scale.shortest)) runs_.push_back({begin, end});
    begin = end;
  }
  return runs_.size();
}

// Far above the training targets' SNR, sidelobes and faint scatterers appear that no mixture had. So a loud segment is
// turned down, as if the noise were higher.
void Separator::take_segment(CellRun run) {
  const size_t margin = longest_gap(*scale_) / 2;
  const size_t first = standing_[run.begin];
  segment_ = {first - std::min(margin, first), std::min(standing_[run.end - 1] + 1 + margin, given_->cells())};
  const float peak = kernels::finite_maximum(std::span(given_->powers).subspan(segment_.begin, segment_.size()));
  gain_ = std::min(
      1.0F,
      static_cast<float>(kOverUsualPeak * std::clamp(scale_->usual_peak, kLowestUsualPeak, kHighestUsualPeak)) / peak);
  segment_cells_.clear();
  for (size_t cell = segment_.begin; cell < segment_.end; ++cell) {
    scene_.sum[cell] = std::sqrt(gain_) * given_->sum[cell];
    scene_.offset[cell] = std::sqrt(gain_) * given_->offset[cell];
    scene_.powers[cell] = gain_ * given_->powers[cell];
    if (scene_.powers[cell] > kStandingPower) segment_cells_.push_back(cell);
  }
}

void Separator::open(size_t segment) {
  take_segment(runs_[segment]);
  guesses_ = search_.run(scene_, segment_cells_, *scale_);
  for (size_t abreast = 1; abreast <= kMostAbreast; ++abreast) {
    unmixer_.run(scene_, segment_, std::span(guess(abreast).bearings).first(abreast), *scale_, powers_[abreast - 1]);
  }
}

double Separator::diffuseness() const {
  double of_sum = 0;
  double of_offset = 0;
  std::complex<double> product = 0;
  for (const size_t cell : segment_cells_) {
    const std::complex<double> offset = scene_.offset[cell];
    of_sum += scene_.powers[cell];
    of_offset += square(offset.real()) + square(offset.imag());
    product += offset * std::conj(std::complex<double>(scene_.sum[cell]));
  }
  const double variance = std::max(of_offset / of_sum - square(product.real() / of_sum), 0.0);
  return variance / (scene_.offset_noise + square(scale_->step));
}

double Separator::narrowest_gap(size_t abreast) const {
  double gap = HUGE_VAL;
  for (size_t i = 1; i < abreast; ++i) gap = std::min(gap, guess(abreast).bearings[i] - guess(abreast).bearings[i - 1]);
  return gap / scale_->step;
}

std::span<const float> Separator::powers(const Candidate& candidate) const {
  return powers_[candidate.abreast - 1][candidate.index].subspan(candidate.cells.begin - segment_.begin,
                                                                 candidate.cells.size());
}

bool Separator::is_audible(const Candidate& candidate) const {
  return kernels::finite_maximum(powers(candidate)) > kStrongPower;
}

double Separator::centre(const Candidate& candidate) const {
  const Matrix& all = powers_[candidate.abreast - 1];
  double total = 0;
  double moment = 0;
  for (size_t cell = candidate.cells.begin; cell < candidate.cells.end; ++cell) {
    const float own = all[candidate.index][cell - segment_.begin];
    if (own <= kStandingPower) continue;
    float shared = 0;
    for (size_t target = 0; target < all.rows(); ++target) shared += all[target][cell - segment_.begin];
    const double weight = std::sqrt(std::sqrt(own)) * square(own / shared);
    total += weight;
    moment += weight * static_cast<double>(cell);
  }
  return moment / total;
}

void Separator::draw(const Candidate& candidate, std::span<float> input) const {
  const Matrix& all = powers_[candidate.abreast - 1];
  const float peak = kernels::finite_maximum(powers(candidate));
  const size_t length = input.size() / kChannels;
  const auto place = static_cast<float>(bearing(candidate));
  const auto reach = static_cast<float>(kBearingReach * scale_->step);
  const size_t middle = round_to_size(centre(candidate));
  std::ranges::fill(input, 0.0F);
  for (size_t i = 0; i < length; ++i) {
    if (middle + i < candidate.cells.begin + length / 2 || middle + i >= candidate.cells.end + length / 2) continue;
    const size_t cell = middle + i - length / 2;
    float others = 0;
    for (size_t target = 0; target < all.rows(); ++target)
      others += target == candidate.index ? 0 : all[target][cell - segment_.begin];
    const std::span<float> values = input.subspan(i * kChannels, kChannels);
    values[0] = level(all[candidate.index][cell - segment_.begin], peak);
    values[1] = others > 0 ? level(others, peak) : 0;
    if (scene_.powers[cell] < kLeastForBearing) continue;
    const Complex ratio = scene_.ratio(cell);
    values[2] = values[0] * std::clamp((ratio.real() - place) / reach, -kMostReaches, kMostReaches);
    values[3] = values[0] * std::min(std::abs(ratio.imag()) / reach, kMostReaches);
  }
}

// Aspect and fading shorten a target, so each piece needs only 70% of the shortest class, and the whole 150%. Loudness
// is summed over a fifth of that class, so that one faded cell is no cut.
size_t Separator::find_cuts(const Candidate& candidate, std::array<size_t, kMostCuts>& cuts) {
  const std::span<const float> own = powers(candidate);
  const CellRun extent = extent_of(own);
  const size_t least = std::max<size_t>(7 * scale_->shortest / 10, 2);
  if (extent.size() < 3 * scale_->shortest / 2 || extent.size() <= 2 * least) return 0;
  const size_t reach = std::clamp<size_t>(scale_->shortest / 10, 1, least - 1);
  loudness_.resize(extent.size() - 2 * least);
  for (size_t i = 0; i < loudness_.size(); ++i)
    loudness_[i] = kernels::sum(own.subspan(extent.begin + least + i - reach, 2 * reach + 1));
  size_t count = 0;
  while (count < cuts.size()) {
    const size_t quietest = argmin(loudness_);
    if (std::isinf(loudness_[quietest])) break;
    cuts[count++] = candidate.cells.begin + extent.begin + least + quietest;
    for (size_t i = quietest - std::min(quietest, 2 * reach); i <= quietest + 2 * reach && i < loudness_.size(); ++i)
      loudness_[i] = HUGE_VALF;
  }
  return count;
}

}  // namespace hrrp
