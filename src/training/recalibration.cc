#include "training/recalibration.h"

#include <algorithm>

#include "calibration/blocks.h"
#include "calibration/hold_out.h"
#include "core/error.h"
#include "core/text.h"
#include "decision/predictor.h"
#include "scenes/unmixing_recognizer.h"
#include "scenes/unmixing_training.h"

namespace hrrp {
namespace {

void keep_known_rows(const std::vector<std::string>& classes, Dataset& data, Monitor& monitor) {
  Labels strangers;
  std::vector<bool> holds_stranger(data.rows());
  const auto meet = [&](size_t row, const std::string& name) {
    if (name.empty() || std::ranges::count(classes, name) > 0) return;
    strangers.push_back(name);
    holds_stranger[row] = true;
  };
  for (size_t row = 0; row < data.rows(); ++row) meet(row, data.labels.name_at(row));
  for (const TrueTarget& target : data.true_targets) meet(target.row, target.label);
  std::vector<size_t> rows = all_rows(data.rows());
  std::erase_if(rows, [&](size_t row) { return holds_stranger[row]; });
  require(!rows.empty(), "every row holds a class that the model does not know ({}); give rows of only {}",
          listed(strangers.names()), listed(classes));
  if (strangers.any()) {
    monitor.warn(fmt::format("left out the classes that the model does not know: {}", listed(strangers.names())));
  }
  data.keep(rows);
}

Calibration calibration_of(std::span<const RowPrediction> predictions, const Dataset& data) {
  const std::vector<size_t> recordings = recordings_by_class(data);
  Calibration calibration;
  for (const RowPrediction& prediction : predictions) {
    if (!prediction.is_scored()) continue;
    calibration.scores.push_back(prediction.score);
    calibration.blocks.push_back(recordings[prediction.row]);
  }
  calibration.blocks = renumbered(calibration.blocks);
  return calibration;
}

}  // namespace

TrainedModel recalibrate(TrainedModel model, Dataset data, std::optional<double> reject_rate, Monitor& monitor) {
  require(model.can_reject(), "the recipe {} rejects nothing, so it has no threshold to reset", model.options.recipe);
  keep_known_rows(model.classes, data, monitor);
  if (const Encoding& given = data.format.encoding; !given.background.empty()) {
    model.format.encoding.background = given.background;
    model.format.encoding.diff_background = given.diff_background;
  }
  const std::vector<RowPrediction> predictions = Predictor(model, {}).predict(data, monitor);
  const size_t copies = count_copies(model, data, predictions);
  require(10 * copies <= data.rows(),
          "{} of these {} profiles are training rows, which would set the threshold far too low; give new recordings",
          with_commas(copies), with_commas(data.rows()));

  model.calibration = calibration_of(predictions, data);
  model.reject_rate = reject_rate.value_or(model.reject_rate);
  require_enough_scores(model.calibration.scores.size(), model.reject_rate);
  model.summary.threshold_source = ThresholdSource::new_rows;
  model.summary.figures["calibration_rows"] = static_cast<double>(data.rows());
  const auto* unmixing =
      model.separates_targets() ? dynamic_cast<const UnmixingRecognizer*>(&model.scene_recognizer()) : nullptr;
  if (unmixing != nullptr && !data.has_true_targets && std::ranges::count(data.labels.codes(), Labels::kMissing) == 0) {
    model.calibration = calibrate_on_mixtures(*unmixing, data, monitor);
    require_enough_scores(model.calibration.scores.size(), model.reject_rate);
    model.summary.threshold_source = ThresholdSource::new_mixtures;
  }
  return model;
}

}  // namespace hrrp
