#pragma once

#include <memory>
#include <string_view>

#include "archive/archive.h"

namespace hrrp {

/// A network analyser's file of one or two ports, as the sweeps S11 (and S21, S12, S22), `frequency` in hertz and,
/// where the steps are even, the `cell_m` of the transformed sweep. Z and Y parameters are turned into S.
std::unique_ptr<Archive> open_touchstone(std::string_view text, size_t ports);

}  // namespace hrrp
