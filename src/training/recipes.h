#pragma once

#include <string>
#include <vector>

#include "core/monitor.h"
#include "model/model.h"
#include "profiles/train_options.h"

namespace hrrp {

std::vector<std::string> recipe_names();

/// Whether monopulse data would give a model of several targets. If not, it is read as plain profiles.
bool uses_angles(const TrainOptions& options);

/// Trains on the rows of `data` that are valid, labelled and of a known class.
TrainedModel train(Dataset data, const TrainOptions& options, Monitor& monitor);

/// A few training rows, which measure the spacing of a bank.
struct Probes {
  explicit Probes(const Dataset& data);

  std::vector<size_t> rows;
  Matrix amplitudes;
};

/// The parts of `train`, for a model that is put together elsewhere: all but its detector, calibration and bank; and
/// where the rows of a detector's bank came from.
TrainedModel blank_model(const Dataset& data, const TrainOptions& options);
BankOrigin origin_of(const Dataset& data, const Probes& probes, const Detector& detector,
                     const std::vector<size_t>& bank_rows);

/// How many the default recipe would take.
size_t default_epochs(const Dataset& data);

/// A model's detector, of whichever kind. Loading needs the model's classes, format and bank.
void save_detector(const TrainedModel& model, const BundleWriter& bundle);
void load_detector(const BundleReader& bundle, TrainedModel& model);

}  // namespace hrrp
