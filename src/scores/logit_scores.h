#pragma once

#include <cstdint>

#include "scores/score.h"

namespace hrrp {

/// A score that needs only a row's logits z, and nothing of the training data.
class LogitScore final : public Score {
 public:
  enum class Rule : std::uint8_t {
    max_softmax,     ///< log-sum-exp of the others, less the top: the order of -max softmax, without its rounding to 1.
    max_logit,       ///< -max z.
    energy,          ///< -log-sum-exp(z).
    reciprocal,      ///< ARPL's: -max z, with the |f|^2 / D that the head leaves out.
    counterfactual,  ///< OSRCI's P(unknown) - max P(class), for an unknown logit of 0, as its own log odds.
  };

  explicit LogitScore(Rule rule) : rule_(rule) {}
  /// The rule that was published with the loss.
  explicit LogitScore(const ScoreFitting& fitting);
  LogitScore(const BundleReader& bundle, const ScoreSizes& sizes);

  void assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const override;
  void save(const BundleWriter& bundle) const override { bundle.count("rule", static_cast<size_t>(rule_)); }

 private:
  double score_of(std::span<const float> logits, const Activations& batch, size_t row,
                  std::vector<double>& others) const;

  Rule rule_;
};

}  // namespace hrrp
