#pragma once

#include "profiles/fitting.h"

namespace hrrp {

/// Conditions the profiles, chooses the matching, and selects and weighs the parts on held-out rows.
FittedRecognizer fit_default(const Fitting& fitting);

/// A baseline: one part on the values as they are, with a threshold from held-out rows.
FittedRecognizer fit_alone(const Fitting& fitting, std::string_view part);

/// The same for rows that are conditioned and held out already, with the networks of an earlier recogniser.
/// `old_classes` has each class's number in that one, or `Labels::kMissing`.
FittedRecognizer refit_default(const Fitting& fitting, const Recognizer& old, const Summary& old_summary,
                               HoldOut hold_out, std::span<const size_t> old_classes);

}  // namespace hrrp
