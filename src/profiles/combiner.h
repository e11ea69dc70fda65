#pragma once

#include "profiles/evidence.h"

namespace hrrp {

/// Weighs the parts. With e_p a part's class evidence, n_p its novelty and z_p that part's normalisation,
///
///     class = argmax sum_p w_p e_p,      score = sum_p v_p z_p(n_p) - offset[class].
struct Combiner {
  struct Weights {
    double of_classes = 1;  ///< w.
    double of_novelty = 1;  ///< v.
    ScoreNormalization normalization;
  };

  std::vector<Weights> parts;
  std::vector<double> offsets;

  /// For a list of one part, whose evidence is taken as it is.
  static Combiner identity(size_t classes) { return {{Weights()}, std::vector<double>(classes)}; }
  static Combiner load(const BundleReader& bundle, size_t parts, size_t classes);
  void save(const BundleWriter& bundle) const;

  /// Sets the result's class and score. `logits` gets the weighted evidence for each class.
  void combine(const Evidence& evidence, size_t row, Assessment& result, std::span<float> logits) const;
};

}  // namespace hrrp
