#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/dataset.h"

// What looks wrong with a data set, in lines for the user.

namespace hrrp {

/// Values that were read as amplitudes, but look like decibels or like a signal's samples.
std::optional<std::string> doubt_about_values(const Dataset& data);

/// Throws if the first or last cell dwarfs all the others, as a column of angles or times would, and no gate was given.
void require_even_edges(const Dataset& data);

/// Those two; empty, clipped and repeated rows; and an echo that fills little of a long profile.
std::vector<std::string> diagnose(const Dataset& data);

}  // namespace hrrp
