#pragma once

#include "calibration/class_balance.h"
#include "profiles/evidence.h"

namespace hrrp {

/// Weighs the parts. With e_p a part's class evidence, n_p its novelty, m the margin from the second class to the
/// first, and each z a normalisation,
///
///     logits = sum_p w_p e_p,      score = lift[class](sum_p v_p z_p(n_p) + v z(-m)).
struct Combiner {
  struct Term {
    double weight = 0;
    ScoreNormalization normalization;

    double of(double novelty, const Covariates& covariates) const {
      return weight == 0 ? 0 : weight * normalization.standardize(novelty, covariates);
    }
  };

  struct Weights {
    double of_classes = 0;
    Term novelty;
    /// Whether its novelty is minus its evidence for the chosen class, and not its score.
    bool at_chosen_class = false;

    double novelty_in(const Evidence::OfPart& evidence, size_t row, size_t chosen) const {
      return at_chosen_class ? -evidence.classes[row][chosen] : evidence.novelty[row];
    }
  };

  std::vector<Weights> parts;
  Term margin;
  std::vector<ClassLift> lifts;
  /// Turns the logits into those of calibrated probabilities. 0 where no held-out rows could set it.
  double sharpness = 0;

  /// For a list of one part, whose evidence is taken as it is.
  static Combiner identity(size_t classes) { return {.parts = {{1, {1}}}, .lifts = std::vector<ClassLift>(classes)}; }
  static Combiner load(const BundleReader& bundle, size_t parts, size_t classes);
  void save(const BundleWriter& bundle) const;

  void write_logits(const Evidence& evidence, size_t row, std::span<float> logits) const;
  /// Sets the result's class and score, from the row's logits.
  void combine(const Evidence& evidence, size_t row, std::span<const float> logits, Assessment& result) const;
  /// In place.
  void to_probabilities(std::span<float> logits) const;
};

/// The second largest less the largest, and 0 for one class.
double negative_margin(std::span<const float> logits);

}  // namespace hrrp
