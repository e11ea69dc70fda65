#pragma once

#include "profiles/fitting.h"

namespace hrrp {

/// Chooses the matching, fits the parts, and fits the combiner and the calibration to held-out blocks.
FittedRecognizer fit_default(const Fitting& fitting);

}  // namespace hrrp
