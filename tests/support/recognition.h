#pragma once

#include "decision/predictor.h"
#include "experiment/outcomes.h"
#include "model/model_file.h"
#include "support/profiles.h"
#include "support/support.h"
#include "training/training.h"

namespace hrrp {

inline std::vector<double> scores_by(const TrainedModel& model, const Dataset& data) {
  std::vector<double> scores;
  for (const RowPrediction& prediction : Predictor(model, {}).predict(data)) scores.push_back(prediction.score);
  return scores;
}

inline OpenSetMetrics metrics_by(const TrainedModel& model, const Dataset& data) {
  return Outcomes(model.classes, data.labels, Predictor(model, {}).predict(data)).metrics();
}

inline TrainedModel reloaded(const std::string& bytes) { return model_from_bytes(std::as_bytes(std::span(bytes))); }

inline TrainedModel trained_on(const Dataset& data, const Options& options = {}) {
  return train(data, options, silent_monitor());
}

/// With `change(row, amplitudes)` applied to each row.
template <class Change>
Dataset changed(Dataset data, const Change& change) {
  for (size_t row = 0; row < data.rows(); ++row) change(row, data.amplitudes[row]);
  return data;
}

/// With complex cells at the phase `phase_of(row, value)`.
template <class Phase>
Dataset with_phase(Dataset data, const Phase& phase_of) {
  data.complex_cells.resize(data.rows(), 2 * data.amplitudes.columns());
  for (size_t row = 0; row < data.rows(); ++row) {
    for (size_t i = 0; i < data.amplitudes.columns(); ++i)
      as_complex(data.complex_cells[row])[i] =
          std::polar(data.amplitudes[row][i], static_cast<float>(phase_of(row, i)));
  }
  return data;
}

/// The first half of the rows becomes the class "a", and the second "b".
inline Dataset in_two_classes(Dataset data) {
  data.labels = {};
  for (size_t row = 0; row < data.rows(); ++row) data.labels.push_back(2 * row < data.rows() ? "a" : "b");
  return data;
}

inline void fill_with_noise(std::span<float> amplitudes, Random& random) {
  for (float& value : amplitudes) value = static_cast<float>(0.03 * std::abs(random.complex_normal()));
}

}  // namespace hrrp
