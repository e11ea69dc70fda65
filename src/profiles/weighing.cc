#include "profiles/weighing.h"

#include <algorithm>
#include <numeric>

#include "core/statistics.h"
#include "kernels/vector.h"
#include "metrics/open_set.h"
#include "profiles/network_effort.h"

namespace hrrp {
namespace {

// The ridge on the class weights, over the number of held-out blocks. It counts as much as three of them.
constexpr double kStackRidge = 3;
// The parts that rest on distances are many, and much alike. Trees and networks get the ridge of nine of them together.
constexpr double kOtherKindPrior = 3;
// A class is rare when the mean class has this many times its rows.
constexpr size_t kRareClassFactor = 4;
// Shortfalls and error rates this small are within the noise of a few recordings.
constexpr double kLeastShortfall = 0.01;
// With many classes, a stranger lies between them, and split votes show that better than any distance. With up to three
// it may as well lie beyond one. So the weight is this times 1 - 3 / classes.
constexpr double kVotesWeight = 2;
constexpr double kFewestClassesForVotes = 3;
// The stack's own margin helps a little wherever it was tried.
constexpr double kMarginWeight = 0.25;
// From this effort on, the networks see all that the envelope does, and its distance only hides finer differences.
constexpr double kEffortWithoutEnvelope = 0.25;
// The AUROCs against synthetic outliers between which trust in them rises from 0 to 1.
constexpr double kUntrustedAuroc = 0.65;
constexpr double kTrustedAuroc = 0.85;

// The ridge is that of a tenth of a row, and only keeps the factor finite where no row is wrong.
Stack sharpened(ConstView logits, std::span<const size_t> labels) {
  return Stack::fit(std::array{logits}, labels, 0.1 * share(1, labels.size()));
}

Matrix logits_of(const Combiner& combiner, const Evidence& evidence) {
  Matrix logits(evidence.rows(), combiner.lifts.size());
  for (size_t row = 0; row < logits.rows(); ++row) combiner.write_logits(evidence, row, logits[row]);
  return logits;
}

std::vector<double> scores_of(const Combiner& combiner, const Evidence& evidence) {
  const Matrix logits = logits_of(combiner, evidence);
  std::vector<double> scores;
  for (size_t row = 0; row < logits.rows(); ++row) {
    Assessment result;
    combiner.combine(evidence, row, logits[row], result);
    scores.push_back(result.score);
  }
  return scores;
}

// A rare class scores high for want of reference profiles, and so do the strangers that are given that class. Its
// threshold may rise only so far that half of the synthetic outliers are still rejected.
std::vector<double> threshold_ceilings(const CrossValidation& validation, const Combiner& combiner) {
  const std::vector<std::vector<size_t>> classes = validation.fitting().data.labels.rows_by_code();
  const size_t mean_rows = validation.fitting().data.rows() / classes.size();
  std::vector<double> ceilings(classes.size(), HUGE_VAL);
  std::optional<double> ceiling;
  for (size_t c = 0; c < classes.size(); ++c) {
    if (kRareClassFactor * classes[c].size() >= mean_rows) continue;
    if (!ceiling) ceiling = median(scores_of(combiner, validation.altered_evidence(Alteration::outliers)));
    ceilings[c] = *ceiling;
  }
  return ceilings;
}

void set_class_weights(const CrossValidation& validation, Combiner& combiner) {
  const Stack stack = stack_parts(validation, all_rows(combiner.parts.size()));
  // Where no part beats chance, or there is one, the first still names a class.
  const bool has_weights = combiner.parts.size() > 1 && std::ranges::max(stack.weights) > 0;
  for (size_t i = 0; i < combiner.parts.size(); ++i)
    combiner.parts[i].of_classes = has_weights ? stack.weights[i] : i == 0 ? 1 : 0;
}

// A new recording may be noisier than any training row, so what follows the noise is also fitted to noisier copies.
// Level and phase are taken as they come: more noise changes them, and that is news.
void set_normalizations(const CrossValidation& validation, Combiner& combiner) {
  const PartList& parts = validation.parts();
  const size_t clean_rows = validation.evidence().rows();
  Evidence evidence = validation.evidence();
  const bool has_floor = validation.matching().preprocessing.removes_floor;
  if (has_floor) evidence.append(validation.altered_evidence(Alteration::noisier));
  const Matrix logits = logits_of(combiner, evidence);
  const auto normalization = [&](bool follows_noise, const auto& novelty_of) {
    std::vector<double> values(has_floor && follows_noise ? evidence.rows() : clean_rows);
    for (size_t row = 0; row < values.size(); ++row) values[row] = novelty_of(row);
    return ScoreNormalization(values, std::span(evidence.covariates).first(values.size()), has_floor && follows_noise);
  };

  bool all_are_blind = true;
  for (size_t i = 0; i < parts.size(); ++i) {
    Combiner::Weights& own = combiner.parts[i];
    const bool is_blind = Cues().cover(parts[i].members.front()->cues());
    all_are_blind = all_are_blind && is_blind;
    if (own.novelty.weight == 0) continue;
    own.novelty.normalization = normalization(is_blind && parts[i].kind->traits.follows_noise, [&](size_t row) {
      return own.novelty_in(evidence.parts[i], row, argmax(logits[row]));
    });
  }
  combiner.margin.normalization =
      normalization(all_are_blind, [&](size_t row) { return negative_margin(logits[row]); });
}

}  // namespace

Stack stack_parts(const CrossValidation& validation, std::span<const size_t> places) {
  std::vector<ConstView> evidence;
  std::vector<double> priors;
  for (const size_t place : places) {
    evidence.emplace_back(validation.evidence().parts[place].classes);
    const Stage stage = validation.parts()[place].kind->traits.stage;
    priors.push_back(stage == Stage::first || stage == Stage::far_targets ? 1 : kOtherKindPrior);
  }
  return Stack::fit(evidence, validation.labels(), kStackRidge / static_cast<double>(validation.block_count()), priors);
}

double calibrated_loss(const CrossValidation& validation, std::span<const size_t> places) {
  const Evidence& evidence = validation.evidence();
  Matrix logits(evidence.rows(), evidence.parts[0].classes.columns(), 0);
  for (size_t i = 0; const double weight : stack_parts(validation, places).weights)
    kernels::add_scaled(evidence.parts[places[i++]].classes.values(), static_cast<float>(weight), logits.values());
  return sharpened(logits, validation.labels()).log_loss;
}

double error_rate(const CrossValidation& validation, size_t place) {
  const ConstView classes = validation.evidence().parts[place].classes;
  size_t wrong = 0;
  for (size_t row = 0; row < classes.rows(); ++row) wrong += argmax(classes[row]) != validation.labels()[row] ? 1 : 0;
  return share(wrong, classes.rows()) + kLeastShortfall;
}

double novelty_shortfall(const CrossValidation& validation, size_t place) {
  const ConstView classes = validation.evidence().parts[place].classes;
  if (classes.columns() == 1) return 0.5;
  if (validation.parts()[place].kind->traits.novelty == Novelty::profile_distance)
    return 1 - validation.matching().against_left_out + kLeastShortfall;
  std::vector<double> known;
  std::vector<double> left_out;
  std::vector<float> others;
  for (size_t row = 0; row < classes.rows(); ++row) {
    others.assign(classes[row].begin(), classes[row].end());
    known.push_back(-std::ranges::max(others));
    others[validation.labels()[row]] = -HUGE_VALF;
    left_out.push_back(-std::ranges::max(others));
  }
  return 1 - metrics::auroc(known, left_out) + kLeastShortfall;
}

double trust_in_outliers(const Matching& matching) {
  return std::clamp((matching.against_outliers - kUntrustedAuroc) / (kTrustedAuroc - kUntrustedAuroc), 0.0, 1.0);
}

// A distance counts by the inverse squares of its error rate and of its shortfall. Leaving one of a few classes out
// says little of strangers, so the second power fades with few classes.
std::vector<double> novelty_weights(const CrossValidation& validation) {
  const PartList& parts = validation.parts();
  if (parts.size() == 1) return {1};
  const auto classes = static_cast<double>(validation.evidence().parts[0].classes.columns());
  const double many_classes = std::max(1 - kFewestClassesForVotes / classes, 0.0);
  std::vector<double> weights(parts.size());
  const bool has_level = std::ranges::any_of(parts, [](const Ensemble& part) { return part.kind->traits.cues.level; });
  const bool is_aligned = validation.matching().preprocessing.alignment != Alignment::none;
  std::vector<double> errors;
  for (size_t i = 0; i < parts.size(); ++i) errors.push_back(error_rate(validation, i));
  for (size_t i = 0; i < parts.size(); ++i) {
    const Novelty novelty = parts[i].kind->traits.novelty;
    // Where profiles must be aligned, a shape in fixed cells is only a worse match.
    if (novelty == Novelty::class_distance && is_aligned && !parts[i].kind->traits.cues.level) continue;
    if (novelty == Novelty::class_distance || novelty == Novelty::profile_distance)
      weights[i] = parts[i].kind->traits.weights[has_level ? 1 : 0] *
                   std::pow(novelty_shortfall(validation, i), -2 * many_classes) * square(1 / errors[i]);
  }
  const double effort = network_effort(validation.fitting().data);
  const double distances = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (size_t i = 0; i < parts.size(); ++i) {
    const PartTraits& traits = parts[i].kind->traits;
    weights[i] /= distances;
    if (traits.novelty == Novelty::envelope_distance) weights[i] = std::max(1 - effort / kEffortWithoutEnvelope, 0.0);
    if (traits.novelty == Novelty::votes)
      weights[i] = kVotesWeight * many_classes * std::ranges::min(errors) / errors[i];
    if (traits.novelty == Novelty::learned && parts[i].members.front()->knows_every_class())
      weights[i] = (traits.needs_full_effort ? effort : 1) *
                   std::lerp(traits.weights[0], traits.weights[1], trust_in_outliers(validation.matching()));
  }
  return weights;
}

double fit_sharpness(ConstView logits, std::span<const size_t> labels) {
  constexpr double kLeastSharpness = 1e-6;
  return std::max(sharpened(logits, labels).weights[0], kLeastSharpness);
}

Combiner fit_combiner(const CrossValidation& validation) {
  const PartList& parts = validation.parts();
  const Evidence& evidence = validation.evidence();
  const size_t classes = evidence.parts[0].classes.columns();
  Combiner combiner{.margin = {parts.size() > 1 && classes > 1 ? kMarginWeight : 0},
                    .lifts = std::vector<ClassLift>(classes)};
  for (size_t i = 0; const double weight : novelty_weights(validation)) {
    const Novelty novelty = parts[i++].kind->traits.novelty;
    combiner.parts.push_back({0, {weight}, novelty == Novelty::class_distance || novelty == Novelty::votes});
  }
  set_class_weights(validation, combiner);
  set_normalizations(validation, combiner);

  const Matrix logits = logits_of(combiner, evidence);
  combiner.sharpness = fit_sharpness(logits, validation.labels());
  if (parts.size() == 1 && combiner.parts[0].at_chosen_class) return combiner;  // A baseline keeps its own score.
  combiner.lifts = balance_classes({scores_of(combiner, evidence), validation.labels(), validation.blocks()},
                                   threshold_ceilings(validation, combiner), validation.fitting().options.rate());
  return combiner;
}

}  // namespace hrrp
