#pragma once

#include <string>
#include <vector>

#include "core/monitor.h"
#include "model/model.h"
#include "recipes/options.h"

namespace hrrp {

std::vector<std::string> recipe_names();

/// Whether monopulse data would give a model of several targets. If not, it is read as plain profiles.
bool uses_angles(const Options& options);

/// Trains on the rows of `data` that are valid, labelled and of a known class.
TrainedModel train(Dataset data, const Options& options, Monitor& monitor);

/// A few training rows, which measure the spacing of a reference set.
struct Probes {
  explicit Probes(const Dataset& data);

  std::vector<size_t> rows;
  Matrix amplitudes;
};

/// The parts of `train`, for a model that is put together elsewhere: all but its recognizer, calibration and reference
/// set; and where the rows of a recognizer's reference set came from.
TrainedModel blank_model(const Dataset& data, const Options& options);
ReferenceOrigin origin_of(const Dataset& data, const Probes& probes, const Recognizer& recognizer,
                          const std::vector<size_t>& reference_rows);

/// How many the default recipe would take.
size_t default_epochs(const Dataset& data);

/// A model's recognizer, of whichever kind. Loading needs the model's classes, format and reference set.
void save_recognizer(const TrainedModel& model, const BundleWriter& bundle);
void load_recognizer(const BundleReader& bundle, TrainedModel& model);

}  // namespace hrrp
