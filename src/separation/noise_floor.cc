#include "separation/noise_floor.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/statistics.h"

namespace hrrp {
namespace {

// The fewest cells that show whether they share a bearing. Longer ones would not fit between targets.
constexpr size_t kWindowCells = 8;
// Fewer may all be fades of targets that fill the scene.
constexpr size_t kFewestWindows = 5;

// diff / sum spreads by about 1 in noise, by 0.2 or more in clutter from all over the beam, and by under 0.05 in a
// target or two. The first two limits are shares of its spread in the scene's quietest windows.
constexpr float kDirectionalShare = 0.08F;
constexpr float kDiffuseShare = 0.3F;
constexpr float kLeastClutterSpread = 0.15F;

// In log power, 8 dB. The lowest window of a stretch of noise is some 4 dB under the mean, and one in twenty is 4 dB
// over it.
constexpr float kRaised = 1.85F;
// Bounds the time on long scenes. No group of targets is expected to fill more windows.
constexpr size_t kWidestBump = 256;
// In windows: the longest fade of a target.
constexpr size_t kGuardReach = 3;

// A slope and a break must each explain this many times the variance of a cell. Noise whose neighbouring cells are
// correlated by a window function passes one of them in about 1% of scenes.
constexpr double kSlopeEvidence = 14;
constexpr double kBreakEvidence = 26;
constexpr size_t kShortestPiece = 8;
// Cells this far apart are independent under any usual window function, and still see the same floor.
constexpr size_t kIndependentLag = 3;
// Of the log of an exponential variable. No floor varies less, unless it was averaged.
constexpr double kRayleighVariance = square(std::numbers::pi) / 6;

// An excess of log(mean) over mean(log) that 100 cells of noise can show by chance: about two deviations.
constexpr double kChanceExcess = 0.2;
// An even level that is this near serves as well: 3 dB of the 13 dB that make a cell strong.
constexpr float kEvenTolerance = 2;

}  // namespace

NoiseFloor::Sums NoiseFloor::Sums::operator-(const Sums& other) const {
  return {count - other.count, x - other.x, y - other.y, xx - other.xx, xy - other.xy};
}

double NoiseFloor::Sums::slope() const { return (xy - x * y / count) / (xx - x * x / count); }

// A window has no blanked cell, which is one of exactly 0.
void NoiseFloor::take_windows(std::span<const Complex> sum, std::span<const Complex> diff,
                              std::span<const float> powers) {
  windows_.clear();
  logs_.resize(powers.size());
  for (size_t begin = 0, end = 1; end <= powers.size(); ++end) {
    if (powers[end - 1] == 0) begin = end;
    if (end - begin < kWindowCells) continue;
    float level = 0;
    double of_sum = 0;
    double of_diff = 0;
    std::complex<double> product = 0;
    for (size_t cell = begin; cell < end; ++cell) {
      const std::complex<double> s = sum[cell];
      const std::complex<double> d = diff[cell];
      level += logs_[cell] = std::log(powers[cell]);
      of_sum += square(s.real()) + square(s.imag());
      of_diff += square(d.real()) + square(d.imag());
      product += d * std::conj(s);
    }
    const double spread = of_diff / of_sum - (square(product.real()) + square(product.imag())) / square(of_sum);
    windows_.push_back({begin, level / kWindowCells, static_cast<float>(spread)});
    begin = end;
  }
}

// Some radars blank every cell under a threshold. Then both ends are blank, and what is left has a bearing.
bool NoiseFloor::keeps_only_targets(size_t cells) {
  if (windows_.front().begin == 0 || windows_.back().begin + 2 * kWindowCells > cells) return false;
  const auto diffuse =
      std::ranges::count_if(windows_, [](const Window& window) { return window.spread > kLeastClutterSpread; });
  return 3 * static_cast<size_t>(diffuse) < windows_.size();
}

// The median over the quietest quarter of the windows. It has to be measured where only angles were recorded.
float NoiseFloor::spread_of_noise() {
  sorted_ = windows_;
  const auto quiet_end = sorted_.begin() + static_cast<std::ptrdiff_t>(sorted_.size() / 4);
  std::ranges::nth_element(sorted_, quiet_end, {}, &Window::level);
  lows_.clear();
  for (auto window = sorted_.begin(); window <= quiet_end; ++window) lows_.push_back(window->spread);
  return select_quantile(lows_, 0.5);
}

void NoiseFloor::censor_directional(float noise_spread) {
  kept_.clear();
  for (size_t i = 0; i < windows_.size(); ++i) {
    windows_[i].is_censored = windows_[i].spread < kDirectionalShare * noise_spread;
    if (!windows_[i].is_censored) kept_.push_back(i);
  }
}

// Faint and overlapping targets have no clear bearing, but they stand above the morphological opening of the levels.
// That follows slopes and steps, and passes under any bump narrower than half the windows. A bump that spreads across
// range as noise does is clutter.
void NoiseFloor::censor_raised(float noise_spread) {
  const size_t count = kept_.size();
  const size_t width = std::min(count / 2 + 1, kWidestBump);
  // The lowest level of the stretch that ends at each window. A stretch may hang over either end.
  lows_.assign(count + width - 1, HUGE_VALF);
  for (size_t i = 0; i < count; ++i) {
    for (float& low : std::span(lows_).subspan(i, width)) low = std::min(low, windows_[kept_[i]].level);
  }
  for (size_t i = 0; i < count; ++i) {
    Window& window = windows_[kept_[i]];
    const bool is_diffuse = window.spread > std::max(kDiffuseShare * noise_spread, kLeastClutterSpread);
    window.is_censored = !is_diffuse && window.level > std::ranges::max(std::span(lows_).subspan(i, width)) + kRaised;
  }
}

// A target's faint ends lie beside its censored windows, and its fades between them. One censored window alone is a
// spike or chance.
bool NoiseFloor::is_guard(size_t index) const {
  const auto censored_in = [&](size_t begin, size_t end) {
    return std::ranges::count(std::span(windows_).first(std::min(end, windows_.size())).subspan(begin), true,
                              &Window::is_censored);
  };
  const auto before = censored_in(index - std::min(index, kGuardReach), index);
  const auto after = censored_in(index + 1, index + 1 + kGuardReach);
  const bool is_beside = censored_in(index - std::min<size_t>(index, 1), index + 2) > 0;
  return (before > 0 && after > 0) || (is_beside && before + after >= 2);
}

void NoiseFloor::take_reference_cells() {
  reference_.clear();
  sums_.assign(1, {});
  double squares = 0;
  size_t pairs = 0;
  for (size_t i = 0; i < windows_.size(); ++i) {
    const Window& window = windows_[i];
    if (window.is_censored || is_guard(i)) continue;
    for (size_t cell = window.begin; cell < window.begin + kWindowCells; ++cell) {
      const auto x = static_cast<double>(cell);
      const double y = logs_[cell];
      const Sums last = sums_.back();
      sums_.push_back({last.count + 1, last.x + x, last.y + y, last.xx + x * x, last.xy + x * y});
      reference_.push_back(cell);
      if (cell < window.begin + kIndependentLag) continue;
      squares += square(y - logs_[cell - kIndependentLag]);
      ++pairs;
    }
  }
  variance_ = std::max(kRayleighVariance, squares / 2 / static_cast<double>(std::max<size_t>(pairs, 1)));
}

// By binary segmentation, for reference cells `begin` to `end`. Returns whether one constant fits.
bool NoiseFloor::fit(size_t begin, size_t end) {
  const Sums whole = sums_[end] - sums_[begin];
  size_t best = 0;
  double most = whole.line_gain() + kBreakEvidence * variance_;
  for (size_t middle = begin + kShortestPiece; middle + kShortestPiece <= end; ++middle) {
    const double gain = (sums_[middle] - sums_[begin]).line_gain() + (sums_[end] - sums_[middle]).line_gain();
    if (gain > most) std::tie(best, most) = std::pair(middle, gain);
  }
  if (best > 0) {
    fit(begin, best);
    fit(best, end);
    return false;
  }
  const bool is_level = whole.slope_gain() < kSlopeEvidence * variance_;
  const double slope = is_level ? 0 : whole.slope();
  for (size_t cell = reference_[begin]; cell <= reference_[end - 1]; ++cell)
    floor_[cell] = static_cast<float>((whole.y - slope * whole.x) / whole.count + slope * static_cast<double>(cell));
  return is_level;
}

// A clutter edge may lie anywhere between two pieces. So the higher piece is continued, as a greatest-of detector would
// do, and falls only along its own slope, and no faster than the straight line to the lower one.
void NoiseFloor::fill_gaps() {
  const auto is_gap = [](float level) { return level == -HUGE_VALF; };
  const auto first = std::ranges::find_if_not(floor_, is_gap);
  const auto last = std::ranges::find_if_not(floor_.rbegin(), floor_.rend(), is_gap).base();
  std::fill(floor_.begin(), first, *first);
  std::fill(last, floor_.end(), last[-1]);
  for (auto gap = first; (gap = std::find_if(gap, last, is_gap)) != last;) {
    const auto end = std::find_if_not(gap, last, is_gap);
    const float straight = std::abs(*end - gap[-1]) / static_cast<float>(end - gap + 1);
    const auto descend = [&](auto from, const auto& to) {
      const float fall = std::clamp(from[-2] - from[-1], 0.0F, straight);
      for (; from != to; ++from) *from = from[-1] - fall;
    };
    if (gap[-1] > *end) {
      descend(gap, end);
    } else {
      descend(std::reverse_iterator(end), std::reverse_iterator(gap));
    }
  }
}

// From the fitted mean log to the level of `powers()`. In K-distributed clutter of shape v, log(mean) - mean(log)
// exceeds that of noise by about 1 / 2v, and one cell in 1,000 reaches as high as in noise of 1 + 1 / v times its mean.
float NoiseFloor::tail_allowance(std::span<const float> powers) const {
  double total = 0;
  for (const size_t cell : reference_) total += powers[cell] / floor_[cell];
  const double mean = total / static_cast<double>(reference_.size());
  const double excess = std::log(mean) - std::numbers::egamma;
  return static_cast<float>(excess > kChanceExcess ? mean * (1 + 2 * excess) : mean);
}

bool NoiseFloor::measure(std::span<const Complex> sum, std::span<const Complex> diff, std::span<const float> powers,
                         float even) {
  take_windows(sum, diff, powers);
  if (windows_.size() < kFewestWindows || keeps_only_targets(powers.size())) return false;
  const float noise_spread = spread_of_noise();
  censor_directional(noise_spread);
  censor_raised(noise_spread);
  take_reference_cells();
  if (reference_.size() < kFewestWindows * kWindowCells) return false;

  floor_.assign(powers.size(), -HUGE_VALF);
  const bool is_level = fit(0, reference_.size());
  fill_gaps();
  for (float& level : floor_) level = std::exp(level);
  const float allowance = tail_allowance(powers);
  for (float& level : floor_) level *= allowance;
  return !is_level || floor_[0] > kEvenTolerance * even;
}

}  // namespace hrrp
