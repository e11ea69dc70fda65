// Between the types of the public header and the library's own.
#pragma once

#include "decision/decision.h"
#include "hrrp/hrrp.h"

namespace hrrp {

struct ModelAccess {
  static Model wrap(TrainedModel trained) { return Model(std::make_shared<TrainedModel>(std::move(trained))); }
  static const TrainedModel& unwrap(const Model& model) { return *model.trained_; }
};

inline DecisionOptions decision_of(const WorkspaceOptions& options) {
  return {options.reject_rate, options.dwell, options.probabilities};
}

inline Prediction prediction_of(const RowPrediction& row, const TrainedModel& model) {
  return {row.verdict, row.label(model), row.nearest_label(model), row.nearest,       row.score,  row.p_value,
          row.snr_db,  row.range_m,      row.cross_range_m,        row.probabilities, row.storage};
}

}  // namespace hrrp
