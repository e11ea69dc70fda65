#pragma once

#include <string>
#include <vector>

#include "core/options.h"

namespace hrrp::cli {

/// A command and its options, as a config file sees them.
struct ConfigSection {
  std::string name;  ///< Such as "train" or "simulate.aircraft".
  std::vector<Option> options;
};

/// Sets the options of `sections[chosen]` from a TOML file: first those at its top, then those of the command's
/// section. Throws for a section or a key that no command has, wherever in the file it is.
void apply_config(const std::filesystem::path& path, std::span<const ConfigSection> sections, size_t chosen);

}  // namespace hrrp::cli
