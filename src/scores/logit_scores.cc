#include "scores/logit_scores.h"

#include <numbers>

#include "core/statistics.h"
#include "kernels/vector.h"

namespace hrrp {

LogitScore::LogitScore(const ScoreFitting& fitting) : rule_(Rule::max_softmax) {
  if (fitting.loss.starts_with("arpl")) rule_ = Rule::reciprocal;
  if (fitting.loss == "osrci") rule_ = Rule::counterfactual;
}

LogitScore::LogitScore(const BundleReader& bundle, const ScoreSizes& /*sizes*/)
    : rule_(static_cast<Rule>(bundle.count("rule", 0, static_cast<size_t>(Rule::counterfactual)))) {}

double LogitScore::score_of(std::span<const float> logits, const Activations& batch, size_t row,
                            std::vector<double>& others) const {
  const size_t best = argmax(logits);
  const double top = logits[best];
  others.assign(logits.begin(), logits.end());
  others[best] = -HUGE_VAL;
  const double rest = log_sum_exp(others);
  switch (rule_) {
    case Rule::max_softmax:
      return rest - top;
    case Rule::max_logit:
      return -top;
    case Rule::energy:
      return -log_sum_exp(std::array{top, rest});
    case Rule::reciprocal:
      return -top -
             kernels::dot(batch.features[row], batch.features[row]) / static_cast<double>(batch.features.columns());
    case Rule::counterfactual:
      // For u = P(unknown) - P(top), (1 + u) / (1 - u) = (2 + e^rest) / (2 e^top + e^rest).
      return log_sum_exp(std::array{std::numbers::ln2, rest}) - log_sum_exp(std::array{std::numbers::ln2 + top, rest});
  }
  return 0;
}

void LogitScore::assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const {
  for (size_t row = 0; row < results.size(); ++row)
    results[row].score = score_of(batch.class_scores[row], batch, row, scratch.values);
}

}  // namespace hrrp
