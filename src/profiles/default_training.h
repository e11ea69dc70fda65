#pragma once

#include "core/monitor.h"
#include "profiles/recognizer.h"
#include "recipes/options.h"

namespace hrrp {

/// Chooses the matching, trains the networks, and fits the fusion and the calibration to held-out blocks.
/// It uses up the data's amplitudes, and leaves rows of no cells.
FittedRecognizer fit_two_view(Dataset& data, const Options& options, Monitor& monitor);

}  // namespace hrrp
