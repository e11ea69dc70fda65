#pragma once

#include "profiles/cross_validation.h"

namespace hrrp {

/// Fits the default's parts stage by stage, keeps those that earn their place on held-out rows, and weighs them.
/// With `trains_networks` false, it has only the networks that were carried over.
FittedRecognizer select_parts(CrossValidation validation, Cues allowed, bool trains_networks);

}  // namespace hrrp
