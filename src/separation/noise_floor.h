#pragma once

#include <span>
#include <vector>

#include "signal/fourier.h"

namespace hrrp {

/// The power of noise and clutter along range, as a censored CFAR detector measures it.
///
/// A sliding mean would rise under a target that is many cells long. So the cells are taken in short windows, and
/// those that are blanked or may hold a target are censored. The rest are the reference cells, whose log powers are
/// fitted by straight pieces. Between two pieces, the greater one is continued.
class NoiseFloor {
 public:
  /// Returns false where one level, `even`, describes the floor as well, or where too few cells show it. `powers` are
  /// those of `sum`, in any unit. Allocates only while the scene grows.
  bool measure(std::span<const Complex> sum, std::span<const Complex> diff, std::span<const float> powers, float even);

  /// After `measure` returned true: for each cell, the mean power of the Gaussian noise that reaches as high as the
  /// floor does. Where the tail is heavy, that is more than the floor's own mean.
  std::span<const float> powers() const { return floor_; }

 private:
  struct Window {
    size_t begin = 0;
    float level = 0;   // The mean log power.
    float spread = 0;  // The variance of diff / sum, weighted by power.
    bool is_censored = false;
  };

  // Of the reference cells' places x and log powers y.
  struct Sums {
    double count = 0;
    double x = 0;
    double y = 0;
    double xx = 0;
    double xy = 0;

    Sums operator-(const Sums& other) const;
    double slope() const;
    // How much a constant, and then a slope, take from the sum of y^2.
    double level_gain() const { return y * y / count; }
    double slope_gain() const { return slope() * (xy - x * y / count); }
    double line_gain() const { return level_gain() + slope_gain(); }
  };

  void take_windows(std::span<const Complex> sum, std::span<const Complex> diff, std::span<const float> powers);
  bool keeps_only_targets(size_t cells);
  float spread_of_noise();
  void censor_directional(float noise_spread);
  void censor_raised(float noise_spread);
  bool is_guard(size_t index) const;
  void take_reference_cells();
  bool fit(size_t begin, size_t end);
  void fill_gaps();
  float tail_allowance(std::span<const float> powers) const;

  std::vector<Window> windows_;
  std::vector<Window> sorted_;
  std::vector<size_t> kept_;  // Of `windows_`.
  std::vector<float> lows_;
  std::vector<float> logs_;
  std::vector<size_t> reference_;  // Cells, rising.
  std::vector<Sums> sums_;         // Over the reference cells before each.
  double variance_ = 0;            // Of a log power about the floor.
  std::vector<float> floor_;       // In logs until it is finished.
};

}  // namespace hrrp
