#pragma once

#include "profiles/fitting.h"

namespace hrrp {

/// The published method: the network trains on every row, and the threshold comes from those same rows.
FittedRecognizer fit_published(const Fitting& fitting);

/// The same with a threshold from blocks that the network has not seen.
FittedRecognizer fit_calibrated_network(const Fitting& fitting);

}  // namespace hrrp
