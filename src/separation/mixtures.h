#pragma once

#include <span>
#include <vector>

#include "core/random.h"
#include "separation/target_scale.h"

namespace hrrp {

/// Makes scenes of several targets from recordings of single ones, so that none of the former need be recorded.
class MixtureMaker {
 public:
  struct Part {
    size_t label = 0;  ///< The number of classes, for a synthetic outlier.
    CellRun cells;
    double bearing = 0;
    std::vector<float> powers;  ///< What it alone adds to each cell of the scene.
  };

  struct Mixture {
    Scene scene;
    std::vector<Part> parts;
  };

  struct Contents {
    double outlier_share = 0;  ///< Of the targets.
    double clutter_share = 0;  ///< Of the mixtures. Some of these have no target.
    /// Most mixtures are about as loud as the quietest class was recorded. This share is fainter, down to this SNR.
    double faint_share = 0;
    double faintest_db = 0;
  };

  /// `singles` are prepared by `scale`. A class with none is never drawn.
  MixtureMaker(std::span<const Scene> singles, std::span<const size_t> labels, size_t classes,
               const TargetScale& scale);

  /// One to three targets, abreast or in line, at levels that say nothing of their classes.
  void make(const Contents& contents, Random& random, Mixture& mixture) const;

 private:
  // A target's cells, with a margin, moved to bearing 0 and scaled to an SNR of 0 dB.
  struct Echo {
    std::vector<Complex> sum;
    std::vector<Complex> offset;
    float noise = 0;
    float offset_noise = 0;
  };

  size_t draw_label(Random& random) const { return present_[random.below(present_.size())]; }
  const Echo& draw(size_t label, Random& random) const { return echoes_[label][random.below(echoes_[label].size())]; }
  Echo synthetic_outlier(Random& random) const;
  std::vector<Echo> draw_parts(size_t count, double outlier_share, Random& random, std::vector<Part>& parts) const;
  void lay_out(std::span<const Echo> echoes, size_t border, Random& random, std::span<Part> parts) const;
  double draw_level_db(const Contents& contents, Random& random) const;
  void add(const Echo& echo, double snr_db, double tilt_db, Random& random, Part& part, Scene& scene,
           std::span<float> noise) const;

  TargetScale scale_;
  size_t margin_;
  double cell_m_;
  double quietest_db_ = HUGE_VAL;
  std::vector<std::vector<Echo>> echoes_;
  std::vector<size_t> present_;
};

}  // namespace hrrp
