#pragma once

#include "core/options.h"
#include "reading/read_options.h"

namespace hrrp {

/// The heading of the options that choose rows, for those that other lists add.
inline constexpr std::string_view kRowsHeading = "Which rows";

std::vector<Option> options_of(ReadOptions& options);

}  // namespace hrrp
