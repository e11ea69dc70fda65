#include "decision/decision.h"

#include <algorithm>
#include <cmath>
#include "core/error.h"
#include "core/statistics.h"

#include "signal/echo.h"

namespace hrrp {
namespace {

double rate_of(const TrainedModel& model, const DecisionOptions& options) {
  if (options.reject_rate) require_rate(*options.reject_rate);
  return options.reject_rate.value_or(model.reject_rate);
}

void require_probabilities(const TrainedModel& model, const DecisionOptions& options) {
  require(!options.probabilities || !model.separates_targets(), "a model for scenes gives no probabilities");
  require(!options.probabilities || model.has_probabilities(),
          "this model has no calibrated probabilities, since it held no profiles out for them; train with the default "
          "recipe");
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
  require_probabilities(model, options);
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
         .verdict = thresholds_ && !(target.score <= thresholds_->threshold()) ? Verdict::unknown : Verdict::known,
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
    : model_(model),
      thresholds_(model.calibration, rate_of(model, options), options.dwell),
      usual_score_(median(model.calibration.scores)),
      beyond_all_known_(std::ranges::max(model.calibration.scores) + 1),
      class_counts_(model.classes.size()) {
  require_probabilities(model, options);
  auto& preprocessing = scratch_.get<Preprocessor::Scratch>();
  preprocessing.scaled.reserve(model.format.geometry.size());
  preprocessing.powers.reserve(model.format.geometry.size());
}

// A row with no echo is the empty scene or unknown, wherever the parts happen to put it, and a clear echo is never the
// empty scene. Returns whether there is an echo.
bool Decider::apply_noise_rule(const ProfileBatch& profile, Assessment& assessment, std::span<float> logits) {
  const auto& [recognizes_noise, empty_class] = model_.noise_rule;
  if (assessment.noise_share < kMostNoiseShareOfEcho && assessment.nearest == empty_class)
    assessment.score = std::max(assessment.score, beyond_all_known_);
  if (!(assessment.noise_share > kLeastNoiseShareOfNoise)) return true;
  const std::span<const float> amplitudes = model_.recognizer().conditioned(profile, scratch_).amplitudes[0];
  const bool is_flat = is_constant(profile.amplitudes[0]) || is_constant(amplitudes);
  if (!is_flat && !(recognizes_noise && is_only_noise(amplitudes, scratch_.get<Preprocessor::Scratch>()))) return true;
  if (empty_class && !is_flat) {
    assessment.nearest = *empty_class;
    assessment.score = std::min(assessment.score, usual_score_);
    if (!logits.empty()) std::swap(logits[argmax(logits)], logits[*empty_class]);
  } else {
    assessment.score = std::max(assessment.score, beyond_all_known_);
  }
  return false;
}

RowPrediction Decider::decide(const ProfileBatch& profile, Assessment assessment, std::span<float> logits,
                              Dwell& dwell) {
  const bool has_score = std::isfinite(assessment.score);
  if (!has_score) assessment.score = beyond_all_known_;
  const bool has_echo = apply_noise_rule(profile, assessment, logits);
  if (!logits.empty()) model_.recognizer().combiner().to_probabilities(logits);
  // A dropout neither takes the class of its neighbours nor counts against them.
  const bool joins = has_echo && has_score;
  if (joins) dwell.add(assessment.score, assessment.nearest);
  const double score = joins ? dwell.mean_score() : assessment.score;
  const size_t profiles = joins ? dwell.size() : 1;
  const double noise = assessment.noise_share;
  return {.verdict = score <= thresholds_.threshold(profiles) ? Verdict::known : Verdict::unknown,
          .nearest = joins ? dwell.common_class(class_counts_) : assessment.nearest,
          .score = score,
          .p_value = thresholds_.p_value(score, profiles),
          .snr_db = noise > 0 && noise < 0.999 ? 10 * std::log10((1 - noise) / noise) : RowPrediction::kNone,
          .neighbors = assessment.neighbors,
          .has_echo = has_echo,
          .probabilities = logits};
}

}  // namespace hrrp
