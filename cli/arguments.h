#pragma once

#include <functional>
#include <variant>

#include "commands/command.h"

namespace hrrp::cli {

inline constexpr int kWrongUsage = 2;

struct Invocation {
  std::function<void(const commands::Console&)> run;
  std::size_t threads = 0;
  bool quiet = false;
  bool force = false;
  std::string command;  ///< As it was given, quoted for a shell.
};

/// What to run, or else the exit status, after printing the help or what is wrong.
std::variant<Invocation, int> parse_arguments(int count, const char* const* arguments);

}  // namespace hrrp::cli
