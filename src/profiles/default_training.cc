#include "profiles/default_training.h"

#include "core/error.h"
#include "data/selection.h"
#include "profiles/conditioning_choice.h"
#include "profiles/nearest_profiles_part.h"
#include "profiles/part_selection.h"
#include "profiles/weighing.h"
#include "signal/echo.h"

namespace hrrp {
namespace {

// A small set cannot spare rows for calibration, so each is held out once. A large one holds out a single fold.
size_t folds_for(size_t rows) { return rows <= 4000 ? 4 : 1; }

Matching matching_for(const Fitting& fitting, const HoldOut& hold_out) {
  const MatchingLimits limits{has_noise_floor(fitting.data.amplitudes), !Cues::without(fitting.options.ignore).position,
                              fitting.options.k};
  return choose_matching(fitting.data, hold_out.blocks, limits, Random(fitting.options.seed).stream("matching"),
                         fitting.monitor);
}

FittedRecognizer fit_conditioned(const Fitting& fitting) {
  HoldOut hold_out(fitting.data, folds_for(fitting.data.rows()), Random(fitting.options.seed));
  const Matching matching = matching_for(fitting, hold_out);
  return select_parts(
      {fitting, std::move(hold_out), thinned_rows(fitting.data.labels, fitting.options.max_bank), matching},
      Cues::without(fitting.options.ignore), true);
}

}  // namespace

FittedRecognizer fit_default(const Fitting& fitting) {
  if (const std::optional<size_t> k = fitting.options.k) {
    require_neighbors(*k, fitting.data.rows());
    require(*k <= ProfileMatcher::kShortlist, "the default recipe takes a --k of up to {}", ProfileMatcher::kShortlist);
  }
  Conditioning conditioning = choose_conditioning(fitting.data, fitting.monitor);
  std::optional<Dataset> changed;
  if (!conditioning.is_identity()) condition(conditioning, changed.emplace(fitting.data));
  const auto conditioned = [&]() -> const Dataset& { return changed ? *changed : fitting.data; };
  const NoiseRows noise(conditioned());
  noise.warn_of_classes(fitting.monitor);
  std::vector<size_t> kept = noise.rows_to_keep(fitting.monitor);
  if (kept.size() < fitting.data.rows()) changed = conditioned().select(kept);

  FittedRecognizer fitted = fit_conditioned(fitting.on(conditioned()));
  fitted.kept_rows = std::move(kept);
  fitted.recognizer->set_conditioning(std::move(conditioning));
  fitted.noise_rule = noise.rule_for(conditioned().labels);
  return fitted;
}

FittedRecognizer refit_default(const Fitting& fitting, const Recognizer& old, const Summary& old_summary,
                               HoldOut hold_out, std::span<const size_t> old_classes) {
  PartList carried;
  for (const Ensemble& part : old.parts()) {
    Ensemble own{part.kind};
    for (const auto& member : part.members) own.members.push_back(member->carried_over(old_classes));
    if (own.members.front() != nullptr) carried.push_back(std::move(own));
  }
  const auto& nearest = member_of<NearestProfilesPart>(old.parts(), NearestProfilesPart::name(), 0);
  // Networks have learned one preprocessing. Without any, it is chosen again.
  const Matching matching = carried.empty()
                                ? matching_for(fitting, hold_out)
                                : Matching{old.preprocessor().steps(), nearest.matcher().shifts(), nearest.k(),
                                           old_summary.figure("auroc_outliers"), old_summary.figure("auroc_left_out")};
  const Cues allowed = carried.empty() ? Cues::without(fitting.options.ignore) : old.cues();
  FittedRecognizer fitted =
      select_parts({fitting, std::move(hold_out), thinned_rows(fitting.data.labels, fitting.options.max_bank), matching,
                    std::move(carried)},
                   allowed, false);
  fitted.recognizer->set_conditioning(old.conditioning());
  fitted.noise_rule = NoiseRows(fitting.data).rule_for(fitting.data.labels);
  return fitted;
}

FittedRecognizer fit_alone(const Fitting& fitting, std::string_view part) {
  const Dataset& data = fitting.data;
  fitting.require_classes();
  CrossValidation validation(fitting, HoldOut(data, folds_for(data.rows()), Random(fitting.options.seed)),
                             all_rows(data.rows()), {{.alignment = Alignment::none}});
  const Cues cues{.level = true, .phase = !data.complex_cells.empty()};
  validation.add(std::array{&part_named(part)}, cues);
  Combiner combiner = fit_combiner(validation);
  FittedRecognizer fitted = std::move(validation).finish(std::move(combiner), cues);
  fitted.recognizer->drop_references();
  return fitted;
}

}  // namespace hrrp
