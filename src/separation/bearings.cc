#include "separation/bearings.h"

#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/likelihood.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

// The grid has room for three targets at up to twice the usual gap. The time grows with its cube.
constexpr size_t kPlaces = 19;
// One ratio of strengths is enough, since the cells of one target vary by as much.
constexpr float kLoud = 10;
// The share of the strong cells at each side that may be strays, and so do not place the grid.
constexpr double kStrayShare = 0.1;
// In steps. Any cell beyond this is a stray, and the limit keeps its density within a float.
constexpr double kFarthest = 1e3;
// A faded cell's y / s can lie anywhere, and would draw a bearing outwards. So each step between neighbours beyond the
// usual gap halves the odds of a placing, which targets that are really far apart make up many times over.
constexpr size_t kUsualGap = 5;
constexpr float kWiderOdds = 0.5F;
// How much of a shared cell comes from the left target.
constexpr std::array kBlends{0.15F, 0.5F, 0.85F};
// The strengths of the left and the right target; two loud ones are ten times two weak ones.
constexpr std::array<std::pair<float, float>, 3> kStrengths{{{1, 1}, {kLoud, 1}, {1, kLoud}}};

float place_of(size_t index) { return static_cast<float>(index) - (kPlaces - 1) / 2.0F; }

float blend_weight(float blend, std::pair<float, float> strengths) {
  return 0.5F * std::pow(strengths.first, blend) * std::pow(strengths.second, 1 - blend);
}

// The table has a row for each place, and then one for each pair of places and each of its three strengths.
struct Placings {
  std::vector<std::pair<size_t, size_t>> pairs;
  std::array<std::array<float, kBlends.size()>, kStrengths.size()> blend_weights{};
  std::array<std::vector<kernels::Mixture>, kMostAbreast> mixtures;
  std::array<std::vector<float>, kMostAbreast> priors;
  // For each count and target, its place in every mixture.
  std::array<std::array<std::vector<float>, kMostAbreast>, kMostAbreast> positions;

  Placings() {
    for (size_t i = 0; i < kStrengths.size(); ++i) {
      std::ranges::transform(kBlends, blend_weights[i].begin(),
                             [&](float blend) { return blend_weight(blend, kStrengths[i]); });
    }
    for (size_t left = 0; left < kPlaces; ++left) {
      for (size_t right = left + kLeastApart; right < kPlaces; ++right) pairs.emplace_back(left, right);
    }
    for (size_t place = 0; place < kPlaces; ++place) add({place});
    for (const auto& [left, middle] : pairs) {
      add({left, middle});
      for (size_t right = middle + kLeastApart; right < kPlaces; ++right) add({left, middle, right});
    }
  }

  void add(const std::vector<size_t>& places) {
    for (size_t loud = 0; loud + 1 < size_t{1} << places.size(); ++loud) {
      kernels::Mixture mixture;
      float total = 0;
      const auto strength = [&](size_t target) { return (loud >> target & 1) != 0 ? kLoud : 1; };
      const auto add_term = [&](size_t row, float weight, float mass) {
        mixture.rows[mixture.count] = static_cast<std::uint16_t>(row);
        mixture.weights[mixture.count++] = weight;
        total += weight * mass;
      };
      for (size_t target = 0; target < places.size(); ++target) add_term(places[target], strength(target), 1);
      for (size_t left = 0; left + 1 < places.size(); ++left) {
        const float shared = std::min(strength(left), strength(left + 1));
        const auto kind = static_cast<size_t>(
            std::ranges::find(kStrengths, std::pair(strength(left) / shared, strength(left + 1) / shared)) -
            kStrengths.begin());
        const auto pair =
            static_cast<size_t>(std::ranges::find(pairs, std::pair(places[left], places[left + 1])) - pairs.begin());
        add_term(kPlaces + pair * kStrengths.size() + kind, shared,
                 std::reduce(blend_weights[kind].begin(), blend_weights[kind].end()));
      }
      for (float& weight : mixture.weights) weight /= total;
      keep(mixture, places);
    }
  }

  void keep(const kernels::Mixture& mixture, const std::vector<size_t>& places) {
    const size_t count = places.size() - 1;
    mixtures[count].push_back(mixture);
    float& prior = priors[count].emplace_back(1);
    for (size_t target = 0; target < places.size(); ++target) {
      positions[count][target].push_back(place_of(places[target]));
      const size_t gap = target == 0 ? 0 : places[target] - places[target - 1];
      prior *= std::pow(kWiderOdds, static_cast<float>(gap - std::min(gap, kUsualGap)));
    }
  }
};

const Placings& placings() {
  static const Placings all;
  return all;
}

}  // namespace

// The grid lies over the middle of the cells' cross-ranges, and widens if they spread beyond it.
void BearingSearch::take_cells(const Scene& scene, std::span<const size_t> cells, const TargetScale& scale) {
  values_.clear();
  for (const size_t cell : cells) {
    if (scene.powers[cell] > kStrongPower) values_.push_back(scene.cross_range(cell));
  }
  const double low = select_quantile(values_, kStrayShare);
  const double high = select_quantile(values_, 1 - kStrayShare);
  centre_ = (low + high) / 2;
  unit_ = std::max(scale.step, (high - low) / (kPlaces - 1));
  real_.clear();
  imaginary_.clear();
  noise_.clear();
  for (const size_t cell : cells) {
    real_.push_back(static_cast<float>(std::clamp((scene.cross_range(cell) - centre_) / unit_, -kFarthest, kFarthest)));
    imaginary_.push_back(static_cast<float>(std::min(std::abs(scene.ratio(cell).imag()) / unit_, kFarthest)));
    noise_.push_back(static_cast<float>(std::min(scene.offset_noise / scene.powers[cell] / square(unit_), kFarthest)));
  }
  values_ = imaginary_;
  interference_ = select_quantile(values_, 0.5);
}

void BearingSearch::tabulate(const TargetScale& scale) {
  constexpr float kStray = 1e-5F;  // The density of a cell that belongs to no target.
  const Placings& all = placings();
  const size_t cells = real_.size();
  // Columns beyond the cells have a likelihood of 1.
  floor_.assign(chunk_count(cells, 16) * 16, 1);
  std::fill_n(floor_.begin(), cells, kStray);
  table_.resize(kPlaces + all.pairs.size() * kStrengths.size(), floor_.size());
  std::ranges::fill(table_.values(), 0.0F);
  const auto densities = [&](float centre, float widening, float* result) {
    kernels::heavy_tailed_densities({centre, static_cast<float>(scale.real_spread) + widening,
                                     static_cast<float>(scale.imaginary_spread) + widening},
                                    real_, scale.angle_only ? nullptr : imaginary_.data(), noise_.data(), result);
  };
  for (size_t place = 0; place < kPlaces; ++place) densities(place_of(place), 0, table_[place].data());
  values_.assign(floor_.size(), 0);
  for (size_t pair = 0; pair < all.pairs.size(); ++pair) {
    const float left = place_of(all.pairs[pair].first);
    const float right = place_of(all.pairs[pair].second);
    for (size_t i = 0; i < kBlends.size(); ++i) {
      densities(std::lerp(right, left, kBlends[i]), kBlends[i] * (1 - kBlends[i]) * square(right - left),
                values_.data());
      for (size_t kind = 0; kind < kStrengths.size(); ++kind) {
        kernels::add_scaled(values_, all.blend_weights[kind][i], table_[kPlaces + pair * kStrengths.size() + kind]);
      }
    }
  }
}

// Neighbouring cells are not independent, so the log likelihood is halved. The bearings are the posterior mean.
BearingSearch::Guess BearingSearch::best_guess(size_t targets) {
  const Placings& all = placings();
  const std::vector<kernels::Mixture>& mixtures = all.mixtures[targets - 1];
  values_.resize(mixtures.size());
  kernels::mixture_log_likelihoods(table_, floor_, mixtures, values_.data());

  const float top = kernels::finite_maximum(values_);
  kernels::scale(values_, 0.5F, values_, -top / 2);
  kernels::exponentiate(values_);
  Guess guess{.evidence = top + 2 * std::log(kernels::sum(values_) / static_cast<float>(values_.size()))};
  for (size_t i = 0; i < values_.size(); ++i) values_[i] *= all.priors[targets - 1][i];
  const float total = kernels::sum(values_);
  for (size_t target = 0; target < targets; ++target) {
    guess.bearings[target] = centre_ + unit_ * kernels::dot(values_, all.positions[targets - 1][target]) / total;
  }
  return guess;
}

std::array<BearingSearch::Guess, kMostAbreast> BearingSearch::run(const Scene& scene, std::span<const size_t> cells,
                                                                  const TargetScale& scale) {
  take_cells(scene, cells, scale);
  tabulate(scale);
  return {best_guess(1), best_guess(2), best_guess(3)};
}

}  // namespace hrrp
