#include "training/updating.h"

#include <algorithm>

#include "core/error.h"
#include "core/limits.h"
#include "core/statistics.h"
#include "core/text.h"
#include "data/selection.h"
#include "decision/predictor.h"
#include "profiles/conditioning_choice.h"
#include "profiles/default_training.h"
#include "profiles/nearest_profiles_part.h"
#include "profiles/network_score_part.h"
#include "training/assembly.h"

namespace hrrp {
namespace {

// A new class is lost in a known one when this share of its held-out rows is given that class.
constexpr double kConfusedShare = 1.0 / 3;

// The rows of the reference set that stay.
std::vector<size_t> rows_not_forgotten(const TrainedModel& model, const std::vector<std::string>& forgotten) {
  for (const std::string& name : forgotten) {
    require(std::ranges::count(model.classes, name) > 0, "the model has no class \"{}\" to forget; it has {}", name,
            listed(model.classes, 30));
  }
  std::vector<size_t> rows = all_rows(model.references.size());
  std::erase_if(rows, [&](size_t row) {
    return std::ranges::count(forgotten, model.classes[model.references.classes[row]]) > 0;
  });
  return rows;
}

// A row of a class that is forgotten may come back under another name.
void require_new_rows(const TrainedModel& model, const Dataset& data, const std::vector<size_t>& staying) {
  std::vector<RowPrediction> predictions = Predictor(model, {}).predict(data);
  std::erase_if(predictions,
                [&](const RowPrediction& line) { return !std::ranges::binary_search(staying, line.neighbors[0].row); });
  const size_t copies = count_copies(model, staying.size() == model.references.size() ? data : Dataset(), predictions);
  require(10 * copies <= data.rows(), "the model holds {} of these {} profiles already; give only new rows",
          with_commas(copies), with_commas(data.rows()));
}

ReferenceOrigin joined_origin(const ReferenceOrigin& old, std::span<const size_t> staying, const Dataset& data) {
  ReferenceOrigin all = old;
  all.files = gather(old.files, staying);
  all.rows = gather(old.rows, staying);
  if (data.rows() == 0) return all;
  const ReferenceOrigin added = origin_of(data, all_rows(data.rows()));
  for (const size_t file : added.files) all.files.push_back(old.file_names.size() + file);
  all.file_names.insert(all.file_names.end(), added.file_names.begin(), added.file_names.end());
  all.rows.insert(all.rows.end(), added.rows.begin(), added.rows.end());
  all.groups.clear();
  std::ranges::set_union(old.groups, added.groups, std::back_inserter(all.groups));
  return all;
}

FittedRecognizer updated_default(const TrainedModel& model, const std::vector<size_t>& staying, const Dataset& data,
                                 const Labels& labels, Monitor& monitor) {
  const Recognizer& old = model.recognizer();
  const ReferenceSet& references = old.references();
  Dataset all =
      Dataset::from_amplitudes(gather(references.profiles.amplitudes, staying), old.preprocessor().geometry());
  if (references.has_phase()) all.complex_cells = gather(references.profiles.complex_cells, staying);
  HoldOut hold_out = references.hold_out.select(staying);
  if (data.rows() > 0) {
    all.append(data);
    hold_out.append(HoldOut(data, hold_out.folds, Random(model.options.seed).stream(all.rows())));
  }
  all.labels = labels;
  all.groups = all.files = Labels(std::vector<std::string>(all.rows()));
  const Labels old_labels(model.classes);
  std::vector<size_t> old_classes;
  for (const std::string& name : labels.names()) old_classes.push_back(old_labels.code_of(name));
  return refit_default({all, model.options, monitor}, old, model.summary, std::move(hold_out), old_classes);
}

// As published, the threshold comes from the training rows, each without itself.
FittedRecognizer updated_published(const TrainedModel& model, const std::vector<size_t>& staying, const Dataset& data,
                                   const Labels& labels) {
  const Recognizer& old = model.recognizer();
  const size_t classes = labels.names().size();
  Matrix features = gather(old.reference_features(), staying);
  if (data.rows() > 0) features.append(old.embed(data.profiles()));
  FittedRecognizer fitted{.calibration = {.blocks = all_rows(labels.size())},
                          .noise_rule = {model.noise_rule.recognizes_noise},
                          .reference_rows = thinned_rows(labels, model.options.max_bank)};
  if (model.noise_rule.empty_class) fitted.noise_rule.recognizes_noise = false;
  ReferenceSet references{gather(labels.codes(), fitted.reference_rows)};
  const auto part = std::make_shared<NetworkScorePart>(
      member_of<NetworkScorePart>(old.parts(), NetworkScorePart::name(), 0), gather(features, fitted.reference_rows),
      references.labels, classes, model.options);
  const std::vector<size_t> rows = all_rows(features.rows());
  const std::vector<Assessment> results =
      assess_all(part->score(), {.features = features, .exclusion = {fitted.reference_rows, rows}});
  for (const size_t row : rows) {
    fitted.calibration.scores.push_back(results[row].score);
    fitted.calibration.blocks[row] = labels.codes()[row];
    fitted.held_labels.push_back(labels.codes()[row]);
    fitted.held_choices.push_back(results[row].nearest);
  }
  fitted.use_published_rule();
  fitted.summary.figures = {{"epochs", model.summary.figure("epochs")}, {"calibration_rows", rows.size()}};
  fitted.recognizer = std::make_shared<Recognizer>(
      old.preprocessor(), std::move(references), PartList{{old.parts()[0].kind, {part}}}, Combiner::identity(classes));
  return fitted;
}

void warn_of_confused_classes(const FittedRecognizer& fitted, const Labels& labels, const Update& change,
                              Monitor& monitor) {
  std::vector<size_t> held(labels.names().size());
  std::map<std::pair<size_t, size_t>, size_t> confusion;
  for (size_t i = 0; i < fitted.held_labels.size(); ++i) {
    ++held[fitted.held_labels[i]];
    ++confusion[{fitted.held_labels[i], fitted.held_choices[i]}];
  }
  for (const auto& [classes, rows] : confusion) {
    const auto [truth, chosen] = classes;
    const bool is_new = std::ranges::count(change.new_classes, labels.names()[truth]) > 0;
    if (!is_new || truth == chosen || share(rows, held[truth]) < kConfusedShare) continue;
    monitor.warn(fmt::format(R"(the new class "{}" cannot be told from "{}": {} of its {} were given that class)",
                             labels.names()[truth], labels.names()[chosen], rows,
                             counted(held[truth], "held-out row")));
  }
}

// Leaves the rows to learn from, as the reference set has its own.
void prepare_new_rows(const TrainedModel& model, const std::vector<size_t>& staying, Dataset& data, Monitor& monitor) {
  keep_training_rows(data, {}, monitor);
  require_new_rows(model, data, staying);
  if (!model.recognizer().references().has_profiles()) return;
  condition(model.recognizer().conditioning(), data);
  data.keep(NoiseRows(data).rows_to_keep(monitor));
}

}  // namespace

void require_updatable(const TrainedModel& model) {
  require(!model.separates_targets(),
          "a model for scenes cannot be updated: its networks learn from mixtures of all classes, and it keeps no "
          "rows; train again");
  const Recognizer& recognizer = model.recognizer();
  const bool matches_profiles = find_part(recognizer.parts(), NearestProfilesPart::name()) != nullptr;
  require(!matches_profiles || recognizer.references().has_profiles(),
          "this model was first saved in format 1, which keeps neither the amplitudes of its rows nor their "
          "recordings, so it cannot be updated; train again");
  require(matches_profiles || (find_part(recognizer.parts(), NetworkScorePart::name()) != nullptr &&
                               !recognizer.reference_features().empty()),
          "this model keeps neither its training profiles nor their features as the network gave them, so it cannot be "
          "updated; the default recipe and --recipe boundary can");
}

TrainedModel update(const TrainedModel& model, Dataset data, const std::vector<std::string>& forgotten,
                    Monitor& monitor) {
  require_updatable(model);
  Update change;
  for (const std::string& name : forgotten) change.forgotten_classes.push_back(canonical_name(name));
  require(data.rows() > 0 || !forgotten.empty(),
          "there is nothing to do: give labelled profiles, or classes to --forget");
  const std::vector<size_t> staying = rows_not_forgotten(model, change.forgotten_classes);
  if (data.rows() > 0) prepare_new_rows(model, staying, data, monitor);

  Labels labels;
  for (const size_t row : staying) labels.push_back(model.classes[model.references.classes[row]]);
  require(labels.any(), "that would forget every class; train a new model");
  change.new_rows = data.rows();
  std::ranges::copy_if(data.labels.names(), std::back_inserter(change.new_classes),
                       [&](const std::string& name) { return labels.code_of(name) == Labels::kMissing; });
  labels.append(data.labels);
  require(labels.names().size() <= kMaxClasses, "there would be {} classes; the limit is {}", labels.names().size(),
          kMaxClasses);

  FittedRecognizer fitted = model.recognizer().references().has_profiles()
                                ? updated_default(model, staying, data, labels, monitor)
                                : updated_published(model, staying, data, labels);
  warn_of_confused_classes(fitted, labels, change, monitor);
  if (fitted.summary.threshold_source != model.summary.threshold_source &&
      model.summary.threshold_source == ThresholdSource::new_rows)
    monitor.warn("the threshold that `calibrate` set is replaced by one from the model's own rows; calibrate again");

  TrainedModel updated = model;
  updated.classes = labels.names();
  updated.references = joined_origin(model.references, staying, data);
  updated.references.files = gather(updated.references.files, fitted.reference_rows);
  updated.references.rows = gather(updated.references.rows, fitted.reference_rows);
  updated.references.classes = gather(labels.codes(), fitted.reference_rows);
  updated.any_recognizer = std::move(fitted.recognizer);
  updated.calibration = std::move(fitted.calibration);
  updated.noise_rule = fitted.noise_rule;
  updated.summary = std::move(fitted.summary);
  for (const std::vector<size_t>& rows : labels.rows_by_code()) updated.summary.class_rows.push_back(rows.size());
  updated.summary.updates = model.summary.updates;
  updated.summary.updates.push_back(std::move(change));
  updated.data_hash = fingerprint(std::as_bytes(std::span(&model.data_hash, 1)), data.hash());
  if (data.rows() > 0 && data.format.label_type != model.format.label_type)
    updated.format.label_type = LabelType::inferred;
  updated.list_parts();
  warn_if_near_chance(updated, monitor);
  return updated;
}

}  // namespace hrrp
