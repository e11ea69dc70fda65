// All options of each command.
#pragma once

#include "commands/commands.h"
#include "commands/compare.h"
#include "core/options.h"

namespace hrrp::commands {

/// How to read the files, without their paths.
std::vector<Option> options_of(DataFiles& files);

std::vector<Option> options_of(Demo& command);
std::vector<Option> options_of(SimulateAircraft& command);
std::vector<Option> options_of(SimulateVehicles& command);
std::vector<Option> options_of(SimulateFmcw& command);
std::vector<Option> options_of(Inspect& command);
std::vector<Option> options_of(Convert& command);
std::vector<Option> options_of(Train& command);
std::vector<Option> options_of(Calibrate& command);
std::vector<Option> options_of(UpdateModel& command);
std::vector<Option> options_of(Predict& command);
std::vector<Option> options_of(Evaluate& command);
std::vector<Option> options_of(Compare& command);

}  // namespace hrrp::commands
