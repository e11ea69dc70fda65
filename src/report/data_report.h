#pragma once

#include "experiment/breakdown.h"
#include "model/model.h"
#include "report/document.h"

namespace hrrp::report {

/// Rows and recordings of each class, a profile of each as a line of text, and the given problems.
Document describe_data(const Dataset& data, const std::vector<std::string>& problems);
Document describe_model(const TrainedModel& model);

/// The classes' means and spreads, how the recordings differ, and a few profiles before and after preprocessing.
void add_profile_figures(const Dataset& data, const Preprocessor& preprocessor, Document& document);

/// The peak of each run of cells as a block character.
std::string sparkline(std::span<const float> amplitudes, size_t width);

Axis axis_of(const Breakdown& breakdown);

}  // namespace hrrp::report
