#include "signal/cyclic_warp.h"

#include <array>

#include "kernels/shifting.h"
#include "signal/interpolation.h"

namespace hrrp {

CyclicWarp::CyclicWarp(Geometry geometry, double stretch, double offset)
    : channels_(geometry.channels), weights_(4, geometry.size()) {
  const auto cells = static_cast<double>(geometry.cells);
  for (size_t i = 0; i < geometry.size(); ++i) {
    const size_t cell = i / channels_;
    const double place = 1.5 * cells + (static_cast<double>(cell) - cells / 2) * stretch + offset;
    for (size_t tap = 0; tap < weights_.rows(); ++tap) {
      std::array<float, 4> impulse{};
      impulse[tap] = 1;
      weights_[tap][i] = interpolate(impulse, 1 + place - std::floor(place));
    }
    const size_t source = (static_cast<size_t>(place) - 1) % geometry.cells * channels_ + i % channels_;
    const bool wraps = source + 3 * channels_ >= geometry.size();
    if (runs_.empty() || wraps || runs_.back().source + (i - runs_.back().begin) != source)
      runs_.push_back({i, i, source});
    ++runs_.back().end;
  }
}

void CyclicWarp::apply(std::span<const float> profile, std::span<float> result) const {
  for (const auto& [begin, end, source] : runs_) {
    kernels::FourRuns weights{};
    kernels::FourRuns taps{};
    for (size_t tap = 0, at = source; tap < taps.size(); ++tap, at += channels_) {
      weights[tap] = &weights_[tap][begin];
      taps[tap] = &profile[at < profile.size() ? at : at - profile.size()];
    }
    kernels::weigh_taps(weights, taps, result.subspan(begin, end - begin));
  }
}

}  // namespace hrrp
