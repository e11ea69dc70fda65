#pragma once

#include <string>
#include <vector>

#include "core/options.h"
#include "hrrp/options.h"

namespace hrrp {

std::vector<Option> options_of(Options& options);

/// As on the command line, without those that are not set.
std::string command_line_of(Options options);

}  // namespace hrrp
