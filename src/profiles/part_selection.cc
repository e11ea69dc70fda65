#include "profiles/part_selection.h"

#include <algorithm>
#include <numeric>

#include "core/statistics.h"
#include "profiles/network_effort.h"
#include "profiles/outlier_classifier_part.h"
#include "profiles/weighing.h"

namespace hrrp {
namespace {

// Each cue must cut the held-out cost by this factor. Blocks of one recording cannot show that it carries over to the
// next, so they must show more.
constexpr double kCueGainOnRecordings = 1.05;
constexpr double kCueGainOnBlocks = 1.3;
constexpr double kCueGainOnOneRecording = 3;
// A cue whose own distances are worse than this, against those of the shape, varies too freely to rely on.
constexpr double kMostCueHarm = 1.5;
// A log loss this small is within the noise of a few recordings.
constexpr double kLeastLoss = 0.02;
// A part with less of the class evidence, or of the novelty, is dropped.
constexpr double kLeastShare = 0.02;
// Classes have many aspects where their means make this many times the errors of the nearest profiles.
constexpr double kAspectsGain = 1.5;
// The networks' memory grows with the profile: this many values take about half a gigabyte.
constexpr size_t kMostNetworkValues = 16'384;
// With less of its training, the classifier adds nothing to the envelopes.
constexpr double kLeastClassifierEffort = 0.125;
// The classifier is first trained on one fold, and must then cut the log loss by this factor.
constexpr double kClassifierGain = 1.1;

void add_stage(CrossValidation& validation, Stage stage, Cues cues,
               const std::function<bool(const PartKind&)>& is_wanted) {
  std::vector<const PartKind*> kinds;
  for (const PartKind& kind : default_parts()) {
    const bool has_source = kind.traits.needs.empty() || find_part(validation.parts(), kind.traits.needs) != nullptr ||
                            std::ranges::count(kinds, kind.traits.needs, &PartKind::name) > 0;
    if (kind.traits.stage == stage && cues.cover(kind.traits.cues) && has_source && is_wanted(kind))
      kinds.push_back(&kind);
  }
  if (!kinds.empty()) validation.add(kinds, cues);
}

std::vector<size_t> places_within(const CrossValidation& validation, Cues cues) {
  std::vector<size_t> places = all_rows(validation.parts().size());
  std::erase_if(places, [&](size_t place) { return !cues.cover(validation.parts()[place].kind->traits.cues); });
  return places;
}

// The least of a measure over the nearest rows, in the views that need these cues and no others.
double least_in_views(const CrossValidation& validation, Cues cues, double (*measure)(const CrossValidation&, size_t)) {
  double least = HUGE_VAL;
  for (size_t place = 0; const Ensemble& part : validation.parts()) {
    const PartTraits& traits = part.kind->traits;
    if (traits.cues == cues && traits.needs.empty() && traits.novelty != Novelty::profile_distance)
      least = std::min(least, measure(validation, place));
    ++place;
  }
  return least;
}

// The cost of a set of cues is the product of what is left to gain in the class and in novelty.
Cues earned_cues(const CrossValidation& validation, Cues allowed) {
  const Dataset& data = validation.fitting().data;
  const bool one_recording_a_class =
      data.groups.any() && std::ranges::max(recordings_by_class(data)) < data.labels.names().size();
  const double gain = validation.by_recordings() ? kCueGainOnRecordings
                      : one_recording_a_class    ? kCueGainOnOneRecording
                                                 : kCueGainOnBlocks;
  const auto error = [&](Cues cues) { return least_in_views(validation, cues, error_rate); };
  const auto shortfall = [&](Cues cues) { return least_in_views(validation, cues, novelty_shortfall); };
  Cues best;
  double least = HUGE_VAL;
  for (const Cues cues : {Cues(), Cues{.level = true}, Cues{.phase = true}, Cues{.level = true, .phase = true}}) {
    if (!allowed.cover(cues) || error(cues) > kMostCueHarm * error({})) continue;
    const double cost = (calibrated_loss(validation, places_within(validation, cues)) + kLeastLoss) *
                        std::min({shortfall({}), shortfall({.level = cues.level}), shortfall(cues)}) *
                        (cues.level ? gain : 1) * (cues.phase ? gain : 1);
    if (cost < least) std::tie(least, best) = std::pair(cost, cues);
  }
  return best;
}

// Rows that were each scaled to one peak or one length have no level.
bool level_varies(ConstView amplitudes) {
  constexpr double kLeastLogSpread = 1e-3;
  std::array<std::vector<double>, 3> logs;
  for (const size_t row : evenly_spaced(all_rows(amplitudes.rows()), 256)) {
    logs[0].push_back(std::log(std::ranges::max(amplitudes[row])));
    logs[1].push_back(std::log(mean(amplitudes[row])));
    logs[2].push_back(std::log(std::hypot(mean(amplitudes[row]), standard_deviation(amplitudes[row]))));
  }
  return std::ranges::all_of(logs, [](const auto& values) { return standard_deviation(values) > kLeastLogSpread; });
}

// A class of many aspects has no single mean, so the nearest profiles then name it far better than its mean does.
bool classes_have_aspects(const CrossValidation& validation) {
  double by_means = HUGE_VAL;
  for (const Ensemble& part : validation.parts()) {
    if (part.kind->traits.assumes_one_mode)
      by_means = std::min(by_means, error_rate(validation, static_cast<size_t>(&part - validation.parts().data())));
  }
  return std::isfinite(by_means) && by_means > kAspectsGain * error_rate(validation, 0);
}

// Far targets show many aspects, or move within the gate and have only their shape.
bool are_far_targets(const CrossValidation& validation, Cues cues) {
  const bool is_shape_alone = cues == Cues() && validation.matching().preprocessing.alignment != Alignment::none;
  return !validation.holds_nothing_out() && (is_shape_alone || classes_have_aspects(validation));
}

// The mean log loss that so many held-out rows could miss. Rows with no mistake do not rule out three (the rule of
// three), and a confident one costs about 5.
double unseen_loss(size_t rows) { return share(15, rows); }

// Whether a short training of the classifier improves on the parts so far, in the first fold.
bool classifier_helps(const CrossValidation& validation) {
  const Fitting& fitting = validation.fitting();
  if (!fitting.options.epochs && network_effort(fitting.data) < kLeastClassifierEffort) return false;
  if (stack_parts(validation, all_rows(validation.parts().size())).log_loss < kLeastLoss) return false;
  const Evidence::OfPart tried =
      validation.try_briefly(part_named(OutlierClassifierPart::name()), trial_epochs(fitting.data, fitting.options));
  const size_t rows = tried.classes.rows();
  std::vector<ConstView> evidence;
  for (const Evidence::OfPart& part : validation.evidence().parts) evidence.push_back(part.classes.slice(0, rows));
  const auto loss = [&] {
    return Stack::fit(evidence, validation.labels().first(rows), share(1, rows)).log_loss + kLeastLoss +
           unseen_loss(rows);
  };
  const double without = loss();
  evidence.emplace_back(tried.classes);
  return kClassifierGain * loss() < without;
}

void add_networks(CrossValidation& validation, Cues cues, bool trains) {
  const bool has_carried = !validation.carried().empty();
  if (!has_carried && !trains) return;
  const double trust = trust_in_outliers(validation.matching());
  add_stage(validation, Stage::networks, cues, [&](const PartKind& kind) {
    if (has_carried)
      return find_part(validation.carried(), kind.name) != nullptr ||
             find_part(validation.carried(), kind.traits.needs) != nullptr;
    if (kind.name == OutlierClassifierPart::name()) return classifier_helps(validation);
    return std::lerp(kind.traits.weights[0], kind.traits.weights[1], trust) > 0;
  });
}

// Whether these parts leave no log loss to gain, even if the held-out rows were lucky.
bool settle_the_class(const CrossValidation& validation, std::span<const size_t> places) {
  const double allowance = unseen_loss(validation.labels().size());
  return allowance < kLeastLoss && calibrated_loss(validation, places) + allowance < kLeastLoss;
}

// The first part stays, since it finds the neighbours, and so does any that a kept part needs.
void drop_idle_parts(CrossValidation& validation) {
  const PartList& parts = validation.parts();
  const std::vector<double> shares = stack_parts(validation, all_rows(parts.size())).shares;
  const std::vector<double> weights = novelty_weights(validation);
  const double all_weights = std::accumulate(weights.begin(), weights.end(), 0.0);
  const auto kept_if = [&](const auto& counts) {
    std::vector<size_t> kept;
    for (size_t place = parts.size(); place-- > 0;) {
      const bool is_needed = std::ranges::any_of(
          kept, [&](size_t later) { return parts[later].kind->traits.needs == parts[place].kind->name; });
      if (place == 0 || is_needed || counts(place)) kept.insert(kept.begin(), place);
    }
    return kept;
  };
  const auto tells_novelty = [&](size_t place) { return weights[place] >= kLeastShare * all_weights; };
  const auto tells_either = [&](size_t place) { return tells_novelty(place) || shares[place] >= kLeastShare; };
  const std::vector<size_t> for_novelty = kept_if(tells_novelty);
  validation.keep(settle_the_class(validation, for_novelty) ? for_novelty : kept_if(tells_either));
}

}  // namespace

FittedRecognizer select_parts(CrossValidation validation, Cues allowed, bool trains_networks) {
  const Dataset& data = validation.fitting().data;
  // With one class, or no held-out row, nothing can show that a cue or a further part helps.
  const size_t classes = data.labels.names().size();
  const bool can_compare = classes > 1 && !validation.holds_nothing_out();
  allowed.level = allowed.level && can_compare && level_varies(data.amplitudes);
  allowed.phase = allowed.phase && can_compare && !data.complex_cells.empty();
  add_stage(validation, Stage::first, allowed,
            [&](const PartKind& kind) { return can_compare || kind.traits.novelty == Novelty::profile_distance; });

  const Cues cues = earned_cues(validation, allowed);
  validation.keep(places_within(validation, cues));
  const bool is_far = are_far_targets(validation, cues);
  add_stage(validation, Stage::after_cues, cues, [&](const PartKind& /*kind*/) { return can_compare; });
  add_stage(validation, Stage::far_targets, cues, [&](const PartKind& /*kind*/) { return can_compare && is_far; });
  add_networks(validation, cues, trains_networks && is_far && data.format.geometry.size() <= kMostNetworkValues);
  drop_idle_parts(validation);
  Combiner combiner = validation.holds_nothing_out() ? Combiner::identity(classes) : fit_combiner(validation);
  const Matching matching = validation.matching();
  FittedRecognizer fitted = std::move(validation).finish(std::move(combiner), cues);
  fitted.summary.figures["auroc_outliers"] = matching.against_outliers;
  if (can_compare) fitted.summary.figures["auroc_left_out"] = matching.against_left_out;
  return fitted;
}

}  // namespace hrrp
