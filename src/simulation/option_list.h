#pragma once

#include "core/options.h"
#include "simulation/fmcw.h"
#include "simulation/vehicles.h"

namespace hrrp::simulation {

std::vector<Option> options_of(AircraftOptions& options);
std::vector<Option> options_of(VehicleOptions& options);
std::vector<Option> options_of(FmcwOptions& options);

}  // namespace hrrp::simulation
