#pragma once

#include "core/monitor.h"
#include "hrrp/options.h"
#include "scenes/scene_recognizer.h"

namespace hrrp {

class UnmixingRecognizer;

inline constexpr size_t kUnmixingEpochs = 8;

/// Trains both networks on mixtures of the recordings, and calibrates on mixtures of recordings that they never saw.
FittedSceneRecognizer fit_unmixing(const Dataset& data, const Options& options, Monitor& monitor);

/// From mixtures of labelled recordings of single targets.
Calibration calibrate_on_mixtures(const UnmixingRecognizer& recognizer, const Dataset& data, Monitor& monitor);

}  // namespace hrrp
