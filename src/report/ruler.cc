#include "report/ruler.h"

#include <algorithm>
#include <tuple>

#include "report/svg.h"

namespace hrrp::report {

void Ruler::include(std::span<const double> values) {
  for (const double value : values) {
    if (!std::isfinite(scaled(value))) continue;
    low_ = std::min(low_, scaled(value));
    high_ = std::max(high_, scaled(value));
  }
}

void Ruler::settle(double most_ticks) {
  if (const auto count = static_cast<double>(axis_.categories.size()); count > 0) {
    std::tie(low_, high_) = std::pair(-0.5, count - 0.5);
    const auto step = static_cast<std::size_t>(std::ceil(count / most_ticks));
    for (std::size_t i = 0; i < axis_.categories.size(); i += step)
      ticks_.push_back({static_cast<double>(i), Svg::shortened(axis_.categories[i], kWidestLabel)});
    return;
  }
  if (low_ > high_) std::tie(low_, high_) = std::pair(0.0, 1.0);
  // Values that agree to four digits are drawn as one, since their ticks could not be told apart.
  const double size = std::max(std::abs(low_), std::abs(high_));
  const double margin = high_ - low_ > 1e-4 * size ? 0.04 * (high_ - low_) : size > 0 ? 0.02 * size : 1;
  low_ -= margin;
  high_ += margin;
  if (axis_.range)
    std::tie(low_, high_) = std::pair(std::max(low_, axis_.range->first), std::min(high_, axis_.range->second));
  if (axis_.has_ticks) axis_.is_logarithmic ? tick_decades(most_ticks) : tick_evenly(most_ticks);
}

// Ticks are 1, 2 or 5 times a power of ten apart.
void Ruler::tick_evenly(double most) {
  double step = std::pow(10, std::floor(std::log10((high_ - low_) / most)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= (high_ - low_) / step > most ? factor : 1;
  for (auto count = std::llround(std::ceil(low_ / step - 1e-9));
       static_cast<double>(count) * step <= high_ + 1e-9 * step; ++count) {
    const double value = static_cast<double>(count) * step;
    ticks_.push_back({value, fmt::format("{:.6g}", value)});
  }
}

void Ruler::tick_decades(double most) {
  for (auto decade = std::llround(std::floor(low_)); static_cast<double>(decade) <= high_; ++decade) {
    for (const double factor : {1.0, 2.0, 5.0}) {
      const double value = factor * std::pow(10, decade);
      if (scaled(value) >= low_ && scaled(value) <= high_ && (factor == 1 || 3 * (high_ - low_) <= most))
        ticks_.push_back({value, fmt::format("{:.6g}", value)});
    }
  }
}

void Ruler::place(double first, double last) { std::tie(first_, last_) = std::pair(first, last); }

double Ruler::widest_label() const {
  double widest = 0;
  for (const Tick& tick : ticks_) widest = std::max(widest, Svg::width_of(tick.label));
  return widest;
}

double Ruler::operator()(double value) const {
  return first_ + (std::clamp(scaled(value), low_, high_) - low_) / (high_ - low_) * (last_ - first_);
}

}  // namespace hrrp::report
