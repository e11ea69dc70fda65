#include "separation/target_scale.h"

#include "core/error.h"
#include "core/limits.h"
#include "core/statistics.h"
#include "kernels/likelihood.h"

namespace hrrp {
namespace {

// A target's ends are within 30 dB of its peak, which keeps a window function's sidelobes out of its extent.
constexpr float kPeakOverEnds = 1000;
// Two spreads need no more targets than this.
constexpr size_t kMostForSpreads = 1000;
// Not the largest gap, which would be that of a false alarm.
constexpr double kGapQuantile = 0.99;
constexpr double kWithinOneDeviation = 0.68;  // Of a Gaussian.

// The strong cells of single targets, about their own bearings.
struct Residuals {
  std::vector<float> real;
  std::vector<float> imaginary;
  std::vector<float> noise;

  void divide_by(float length) {
    for (size_t i = 0; i < real.size(); ++i) {
      real[i] /= length;
      imaginary[i] /= length;
      noise[i] /= square(length);
    }
  }

  double log_likelihood(kernels::HeavyTail tail, bool angle_only) const {
    std::vector<float> densities(real.size());
    kernels::heavy_tailed_densities(tail, real, angle_only ? nullptr : imaginary.data(), noise.data(),
                                    densities.data());
    double sum = 0;
    for (const float density : densities) sum += std::log(density + 1e-30F);
    return sum;
  }
};

// A true ratio is real, so the ratios lie along a line at the angle of the error.
double phase_error_of(std::span<const Scene> singles) {
  std::complex<double> sum = 0;
  for (const Scene& scene : singles) {
    for (const size_t cell : scene.strong)
      sum += square(std::complex<double>(scene.offset[cell] * std::conj(scene.sum[cell]))) /
             square<double>(scene.powers[cell]);
  }
  return std::arg(sum) / 2;
}

// Each spread in turn, by ever smaller factors.
kernels::HeavyTail likeliest_spreads(const Residuals& residuals, bool angle_only) {
  kernels::HeavyTail best{0, 1, 0.1F};
  for (const float factor : {4.0F, 4.0F, 2.0F, 2.0F, 1.4F, 1.2F, 1.1F}) {
    for (const auto spread : {&kernels::HeavyTail::spread_a, &kernels::HeavyTail::spread_b}) {
      std::array tried{best, best, best};
      tried[1].*spread *= factor;
      tried[2].*spread /= factor;
      std::array<double, 3> merits{};
      std::ranges::transform(tried, merits.begin(),
                             [&](kernels::HeavyTail tail) { return residuals.log_likelihood(tail, angle_only); });
      best = tried[argmax(merits)];
    }
  }
  return best;
}

}  // namespace

CellRun extent_of(std::span<const float> powers) {
  const auto counts = [least = std::max(kStrongPower, std::ranges::max(powers) / kPeakOverEnds)](float power) {
    return power > least;
  };
  const auto begin = static_cast<size_t>(std::ranges::find_if(powers, counts) - powers.begin());
  return {begin,
          std::max(begin, static_cast<size_t>(std::ranges::find_if(powers.rbegin(), powers.rend(), counts).base() -
                                              powers.begin()))};
}

float bearing_of(const Scene& scene) {
  std::vector<float> places;
  places.reserve(scene.strong.size());
  for (const size_t cell : scene.strong) places.push_back(scene.cross_range(cell));
  return select_quantile(places, 0.5);
}

TargetScale TargetScale::learn(std::span<const Scene> singles, std::span<const size_t> labels, size_t classes) {
  TargetScale scale{.shortest = kMaxCells, .phase_error = phase_error_of(singles), .angle_only = singles[0].angle_only};
  std::vector<std::vector<size_t>> lengths(classes);
  std::vector<std::vector<float>> peaks(classes);
  std::vector<size_t> gaps;
  Residuals residuals;
  for (size_t i = 0; i < singles.size(); ++i) {
    Scene scene = singles[i];
    scale.prepare(scene);
    lengths[labels[i]].push_back(extent_of(scene.powers).size());
    peaks[labels[i]].push_back(std::ranges::max(scene.powers));
    size_t& widest = gaps.emplace_back(1);
    for (size_t j = 1; j < scene.strong.size(); ++j) widest = std::max(widest, scene.strong[j] - scene.strong[j - 1]);
    if (i % (singles.size() / kMostForSpreads + 1) != 0) continue;
    const float bearing = bearing_of(scene);
    for (const size_t cell : scene.strong) {
      residuals.real.push_back(scene.cross_range(cell) - bearing);
      residuals.imaginary.push_back(scene.ratio(cell).imag());
      residuals.noise.push_back(scene.offset_noise / scene.powers[cell]);
    }
  }
  for (const std::vector<size_t>& own : lengths) {
    scale.shortest = std::min(scale.shortest, median(own));
    scale.longest = std::max(scale.longest, median(own));
  }
  scale.usual_peak = median(std::ranges::min(peaks, {}, median<float>));
  scale.gap = quantile(gaps, kGapQuantile);
  std::vector<float> sizes = residuals.real;
  for (float& size : sizes) size = std::abs(size);
  scale.step = std::max(quantile(sizes, kWithinOneDeviation), 1e-6F);
  residuals.divide_by(static_cast<float>(scale.step));
  const kernels::HeavyTail spreads = likeliest_spreads(residuals, scale.angle_only);
  scale.real_spread = spreads.spread_a;
  scale.imaginary_spread = spreads.spread_b;
  return scale;
}

void TargetScale::prepare(Scene& scene) const {
  const Complex turn = std::polar(1.0F, static_cast<float>(-phase_error));
  for (Complex& value : scene.offset) value *= turn;
  if (angle_only) scene.drop_phase();
}

TargetScale TargetScale::load(const BundleReader& bundle) {
  const TargetScale scale{bundle.count("shortest", 1, kMaxCells),
                          bundle.count("longest", 1, kMaxCells),
                          bundle.count("gap", 1, kMaxCells),
                          bundle.number("step"),
                          bundle.number("real_spread"),
                          bundle.number("imaginary_spread"),
                          bundle.number("usual_peak"),
                          bundle.number("phase_error"),
                          bundle.flag("angle_only")};
  require(scale.usual_peak >= kStrongPower && scale.step > 0 && scale.real_spread > 0 && scale.imaginary_spread > 0,
          "its targets have no width");
  return scale;
}

void TargetScale::save(const BundleWriter& bundle) const {
  bundle.count("shortest", shortest);
  bundle.count("longest", longest);
  bundle.count("gap", gap);
  bundle.number("step", step);
  bundle.number("real_spread", real_spread);
  bundle.number("imaginary_spread", imaginary_spread);
  bundle.number("usual_peak", usual_peak);
  bundle.number("phase_error", phase_error);
  bundle.flag("angle_only", angle_only);
}

}  // namespace hrrp
