#include "profiles/published_training.h"

#include "calibration/hold_out.h"
#include "core/error.h"
#include "data/selection.h"
#include "profiles/network_score_part.h"
#include "profiles/weighing.h"

namespace hrrp {
namespace {

// A score with an index can leave a row's own block out, so it keeps every row. Any other is fitted to the rows that
// the network trained on, which the held-out rows then are new to.
FittedRecognizer fit_on(const Fitting& fitting, const std::vector<size_t>& training_rows) {
  const auto& [data, options, monitor, cache, needs_threshold] = fitting;
  fitting.require_classes();
  require(options.ignore.empty(), "--ignore is for the default recipe; the published network relies on none of those");
  FittedRecognizer fitted{.noise_rule = NoiseRows(data).rule_for(data.labels),
                          .reference_rows = thinned_rows(data.labels, options.max_bank)};
  if (!traits_of_score(NetworkScorePart::score_of(options)).has_index)
    fitted.reference_rows = gather(training_rows, thinned_rows(data.labels.select(training_rows), options.max_bank));

  const Preprocessor preprocessor(data.format.geometry, {});
  ReferenceSet references{gather(data.labels.codes(), fitted.reference_rows)};
  const PartKind& kind = part_named(NetworkScorePart::name());
  const std::shared_ptr<const Part> part = kind.fit({.data = data,
                                                     .rows = training_rows,
                                                     .references = references,
                                                     .reference_rows = fitted.reference_rows,
                                                     .preprocessor = preprocessor,
                                                     .options = options,
                                                     .earlier = {},
                                                     .monitor = monitor,
                                                     .cache = cache});
  if (!part->finds_neighbors()) references = {};
  fitted.recognizer = std::make_shared<Recognizer>(preprocessor, std::move(references), PartList{{&kind, {part}}},
                                                   Combiner::identity(data.labels.names().size()));
  fitted.summary.figures["epochs"] = static_cast<double>(options.epochs.value_or(kPublishedEpochs));
  return fitted;
}

}  // namespace

FittedRecognizer fit_published(const Fitting& fitting) {
  NoiseRows(fitting.data).warn_of_classes(fitting.monitor);
  const std::vector<size_t> rows = all_rows(fitting.data.rows());
  FittedRecognizer fitted = fit_on(fitting, rows);
  fitted.calibration.blocks = recordings_by_class(fitting.data);
  for (const Assessment& result :
       fitted.recognizer->assess_rows(fitting.data.profiles(), rows, {fitted.reference_rows, rows}))
    fitted.calibration.scores.push_back(result.score);
  fitted.use_published_rule();
  fitted.summary.figures["calibration_rows"] = static_cast<double>(rows.size());
  return fitted;
}

FittedRecognizer fit_calibrated_network(const Fitting& fitting) {
  const Dataset& data = fitting.data;
  const HoldOut hold_out(data, 1, Random(fitting.options.seed));
  const std::vector<size_t> held = hold_out.held_rows(0);
  fitting.require_threshold(held.size());
  if (!has_enough_scores(held.size(), fitting.options.rate())) return fit_published(fitting);
  NoiseRows(data).warn_of_classes(fitting.monitor);
  FittedRecognizer fitted = fit_on(fitting, hold_out.training_rows(0));

  const std::vector<size_t> held_blocks = hold_out.blocks_of(held);
  const std::vector<size_t> labels = gather(data.labels.codes(), held);
  Matrix logits(held.size(), data.labels.names().size());
  fitted.calibrate(fitted.recognizer->assess_rows(data.profiles(), held,
                                                  {hold_out.blocks_of(fitted.reference_rows), held_blocks}, logits),
                   labels, hold_out.class_blocks_of(held, data.labels), hold_out, fitting.options.rate());
  fitted.recognizer->set_sharpness(fit_sharpness(logits, labels));
  return fitted;
}

}  // namespace hrrp
