#include "decision/decision.h"

#include <algorithm>
#include <cmath>
#include "core/error.h"

#include "signal/echo.h"

namespace hrrp {
namespace {

double rate_of(const TrainedModel& model, const DecisionOptions& options) {
  if (options.reject_rate) require_rate(*options.reject_rate);
  return options.reject_rate.value_or(model.reject_rate);
}

}  // namespace

std::string_view RowPrediction::nearest_label(const TrainedModel& model) const {
  return is_scored() ? std::string_view(model.classes[nearest]) : std::string_view();
}

std::string_view RowPrediction::label(const TrainedModel& model) const {
  if (verdict == Verdict::unknown) return kUnknownLabel;
  return verdict == Verdict::invalid ? kInvalidLabel : nearest_label(model);
}

void Dwell::add(double score, size_t nearest) {
  if (latest_.size() <= added_ % length_) latest_.emplace_back();
  latest_[added_++ % length_] = {score, nearest};
}

double Dwell::mean_score() const {
  double sum = 0;
  for (size_t i = 0; i < size(); ++i) sum += back(i).first;
  return sum / static_cast<double>(size());
}

size_t Dwell::common_class(std::span<size_t> counts) const {
  for (size_t i = 0; i < size(); ++i) ++counts[back(i).second];
  size_t best = back(0).second;
  for (size_t i = 1; i < size(); ++i) best = counts[back(i).second] > counts[best] ? back(i).second : best;
  for (size_t i = 0; i < size(); ++i) counts[back(i).second] = 0;
  return best;
}

SceneDecider::SceneDecider(const TrainedModel& model, const DecisionOptions& options) : model_(model) {
  model.scene_recognizer();
  require(options.dwell == 1, "--dwell is for one target a profile: targets are not followed from scene to scene");
  require(model.can_reject() || !options.reject_rate, "the recipe {} rejects nothing, so it takes no --reject-rate",
          model.options.recipe);
  if (model.can_reject()) thresholds_.emplace(model.calibration, rate_of(model, options));
}

void SceneDecider::require_fit(double cell_m, bool angle_only) const {
  require(std::abs(cell_m / model_.format.grid.cell_m - 1) < 0.01,
          "the scenes have cells of {:.4g} m, and the model was trained on {:.4g} m; monopulse data is not resampled",
          cell_m, model_.format.grid.cell_m);
  require(
      !angle_only || !model_.scene_recognizer().needs_phase(),
      "the model was trained on the complex sum and diff, and these scenes have only angles; train on X and angle too");
}

void SceneDecider::decide(const SceneRow& given, size_t row, std::vector<RowPrediction>& predictions) {
  if (!scene_.load(given)) return predictions.push_back({.row = row, .verdict = Verdict::invalid});
  const std::span<const FoundTarget> targets = model_.scene_recognizer().find(scene_, scratch_);
  if (targets.empty()) return predictions.push_back({.row = row, .verdict = Verdict::empty});
  for (size_t number = 0; const FoundTarget& target : targets) {
    predictions.push_back(
        {.row = row,
         .verdict = thresholds_ && target.score > thresholds_->threshold() ? Verdict::unknown : Verdict::known,
         .nearest = target.nearest,
         .score = target.score,
         .p_value = thresholds_ ? thresholds_->p_value(target.score) : RowPrediction::kNone,
         .snr_db = target.snr_db(),
         .target = number++,
         .range_m = target.range_m,
         .cross_range_m = target.cross_range_m});
  }
}

Decider::Decider(const TrainedModel& model, const DecisionOptions& options)
    : thresholds_(model.calibration, rate_of(model, options), options.dwell),
      rejects_noise_(model.rejects_noise),
      beyond_all_known_(std::ranges::max(model.calibration.scores) + 1),
      class_counts_(model.classes.size()) {
  scratch_.scaled.reserve(model.format.geometry.size());
  scratch_.powers.reserve(model.format.geometry.size());
}

RowPrediction Decider::decide(std::span<const float> amplitudes, const Assessment& assessment, Dwell& dwell) {
  // A row with no echo is no known class, wherever the network happens to put it.
  const bool no_echo = assessment.noise_share > 0.6F &&
                       (is_constant(amplitudes) || (rejects_noise_ && is_only_noise(amplitudes, scratch_)));
  dwell.add(no_echo ? std::max(assessment.score, beyond_all_known_) : assessment.score, assessment.nearest);
  const double score = dwell.mean_score();
  const double noise = assessment.noise_share;
  return {.verdict = score > thresholds_.threshold(dwell.size()) ? Verdict::unknown : Verdict::known,
          .nearest = dwell.common_class(class_counts_),
          .score = score,
          .p_value = thresholds_.p_value(score, dwell.size()),
          .snr_db = noise > 0 && noise < 0.999 ? 10 * std::log10((1 - noise) / noise) : RowPrediction::kNone,
          .neighbors = assessment.neighbors};
}

}  // namespace hrrp
