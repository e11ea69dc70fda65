#include "experiment/evaluation.h"

#include <map>

#include "calibration/blocks.h"
#include "calibration/hold_out.h"
#include "core/error.h"
#include "core/statistics.h"
#include "core/text.h"
#include "decision/predictor.h"

namespace hrrp {
namespace {

// The decisions are those of `predict`, which knows no labels. Where the class keeps changing within a recording, a
// dwell mixes objects, and the figures would mean nothing.
void require_steady_recordings(const Dataset& data, size_t dwell) {
  std::map<std::string, size_t> latest;
  size_t changes = 0;
  for (size_t row = 0; row < data.rows(); ++row) {
    const size_t label = data.labels.codes()[row];
    if (label == Labels::kMissing) continue;
    changes += std::exchange(latest.try_emplace(recording_of(data, row), label).first->second, label) != label ? 1 : 0;
  }
  require(changes * dwell <= data.rows() / (data.groups.any() ? 8 : 2),
          "--dwell {} decides from consecutive profiles of one object, and the class changes {} within a recording in "
          "these {} rows. Give the recordings with --groups, and their rows in time order",
          dwell, counted(changes, "time"), with_commas(data.rows()));
}

// A test is meant to hold unknown classes, so their share is no news.
struct WithoutNotes final : ForwardingMonitor {
  using ForwardingMonitor::ForwardingMonitor;
  void note(std::string_view /*text*/) override {}
};

std::vector<RowPrediction> predict_test(const TrainedModel& model, const Dataset& data, const DecisionOptions& options,
                                        Monitor& monitor) {
  Predictor predictor(model, options);
  if (options.dwell > 1) require_steady_recordings(data, options.dwell);
  WithoutNotes messages(monitor);
  return predictor.predict(data, messages);
}

// Where each file is a recording, as in a model trained with --groups file, another file is another recording.
bool has_new_files(const TrainedModel& model, const Dataset& data) {
  const auto name_of = [](const std::string& file) { return Path(file).filename().string(); };
  std::vector<std::string> trained;
  for (const std::string& file : model.references.file_names) trained.push_back(name_of(file));
  const bool files_are_recordings = ReferenceOrigin::hashes_of(Labels(trained)) == model.references.groups;
  return files_are_recordings && std::ranges::none_of(data.files.names(), [&](const std::string& file) {
           return std::ranges::count(trained, name_of(file)) > 0;
         });
}

// Rows from the training recordings are as near to the reference set as its rows are to each other. So are new rows
// where neighbours in time are not alike, but those do not also look more familiar than the held-out rows did.
void warn_of_near_copies(const TrainedModel& model, const Dataset& data, const Evaluation& evaluation,
                         Monitor& monitor) {
  const size_t known = evaluation.outcomes.known_count();
  const auto near = static_cast<size_t>(std::ranges::count_if(evaluation.outcomes.all(), [&](const Outcome& outcome) {
    return evaluation.outcomes.is_known(outcome) &&
           evaluation.predictions[outcome.row].neighbors[0].distance <= model.references.spacing;
  }));
  std::vector<double> p_values;
  for (const Outcome& outcome : evaluation.outcomes.all()) {
    if (evaluation.outcomes.is_known(outcome)) p_values.push_back(evaluation.predictions[outcome.row].p_value);
  }
  const bool has_new_groups =
      data.groups.any() && !model.references.groups.empty() &&
      std::ranges::none_of(ReferenceOrigin::hashes_of(data.groups), [&](const std::string& group) {
        return std::ranges::binary_search(model.references.groups, group);
      });
  const bool is_held_out = model.calibration.rule == Calibration::Rule::conformal;
  if (warn_of_copies(evaluation.copies, evaluation.predictions.size(), monitor)) return;
  if (known >= 20 && !has_new_groups && !has_new_files(model, data) && model.references.spacing > 0 &&
      share(near, known) >= 0.42 && (!is_held_out || median(p_values) > 0.6)) {
    monitor.warn(fmt::format(
        "{:.0f}% of the known test rows are as near to a training row as neighbouring training rows are to each other. "
        "If they are near copies from the same recordings, the figures are too good; split by recording",
        100 * share(near, known)));
  }
}

}  // namespace

std::vector<size_t> recordings_or_blocks(const Dataset& data) {
  if (data.groups.any()) return recordings_by_class(data);
  const std::vector<size_t> valid = valid_rows(data.amplitudes);
  if (valid.size() == data.rows()) return renumbered(find_blocks(data, data.labels.rows_by_code(), data.rows()));
  const std::vector<size_t> blocks = recordings_or_blocks(data.select(valid));
  std::vector<size_t> all(data.rows());
  for (size_t i = 0; i < valid.size(); ++i) all[valid[i]] = blocks[i];
  return all;
}

std::vector<OpenSetMetrics> Evaluation::metrics_by(const Breakdown& breakdown) const {
  std::vector<const Outcome*> of_row(predictions.size());
  for (const Outcome& outcome : outcomes.all()) of_row[outcome.row] = &outcome;
  std::vector<OpenSetMetrics> results;
  for (const Breakdown::Bin& bin : breakdown.bins) {
    std::vector<Outcome> some;
    for (const size_t row : bin.rows) {
      if (of_row[row] != nullptr) some.push_back(*of_row[row]);
    }
    results.push_back(outcomes.metrics_of(some));
  }
  return results;
}

Evaluation::Evaluation(const TrainedModel& model, const Dataset& data, const DecisionOptions& options, Monitor& monitor)
    : predictions(predict_test(model, data, options, monitor)),
      outcomes(model.classes, data.labels, predictions),
      metrics(outcomes.metrics()),
      recordings_inferred(!data.groups.any()),
      threshold(Decider(model, options).thresholds().threshold(options.dwell)),
      dwell(options.dwell),
      invalid_rows(static_cast<size_t>(std::ranges::count(predictions, Verdict::invalid, &RowPrediction::verdict))),
      unlabelled_rows(data.rows() - invalid_rows - outcomes.all().size()),
      copies(count_copies(model, data, predictions)) {
  const std::vector<size_t> numbers = recordings_or_blocks(data);
  recordings = std::ranges::max(numbers) + 1;
  std::tie(lowest, highest) = outcomes.intervals(numbers, Random(0));
  warn_of_near_copies(model, data, *this, monitor);
}

}  // namespace hrrp
