#pragma once

#include <cmath>
#include <span>

#include "report/figure.h"

namespace hrrp::report {

/// From the values of an axis to places in a drawing.
class Ruler {
 public:
  struct Tick {
    double value = 0;
    std::string label;
  };

  /// A longer name of a category is shortened, so that the plot keeps most of the figure.
  static constexpr double kWidestLabel = 165;

  explicit Ruler(const Axis& axis) : axis_(axis) {}

  /// Values that are not finite are passed over.
  void include(std::span<const double> values);
  /// Fits the axis to what it includes, and chooses at most that many ticks.
  void settle(double most_ticks);
  void place(double first, double last);

  const std::vector<Tick>& ticks() const { return ticks_; }
  double widest_label() const;
  double first() const { return first_; }
  double last() const { return last_; }
  double operator()(double value) const;

 private:
  double scaled(double value) const { return axis_.is_logarithmic ? std::log10(value) : value; }
  void tick_evenly(double most);
  void tick_decades(double most);

  const Axis& axis_;
  double low_ = HUGE_VAL;  // Both are scaled.
  double high_ = -HUGE_VAL;
  std::vector<Tick> ticks_;
  double first_ = 0;
  double last_ = 0;
};

}  // namespace hrrp::report
