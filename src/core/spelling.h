// Messages are written with the command line's options. The other interfaces rewrite them as they pass.
#pragma once

#include "core/options.h"

namespace hrrp {

/// How an interface writes an option. The value is empty where the message only names the option.
using Spelling = std::function<std::string(const Option& option, std::string_view value)>;

/// Rewrites each of `options` that the message names, with the value that follows it. The next word is a value if it is
/// no plain word (7, 0:128, cells,rows, NAME), or is one of the option's choices, or is in backquotes in its help.
std::string respelled(std::string_view message, std::span<const Option> options, const Spelling& spelling);

}  // namespace hrrp
