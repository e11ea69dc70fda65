#pragma once

#include <memory>
#include <string_view>

#include "archive/archive.h"

namespace hrrp {

/// A network analyser's file of version 1 or 2, as the sweeps S11, S21 and so on, and their `frequency` in hertz. Z and
/// Y parameters are turned into S. `ports` is what the extension says, or 0.
std::unique_ptr<Archive> open_touchstone(std::string_view text, size_t ports);

}  // namespace hrrp
