#pragma once

#include <string>
#include <string_view>

// Keeps users' text from being taken for markup or for a terminal's commands.

namespace hrrp::report {

/// Control characters become spaces.
std::string printable(std::string_view text);
std::string escape_xml(std::string_view text);
std::string escape_latex(std::string_view text);

/// In a terminal's columns, where a Chinese character takes two.
std::size_t display_width(std::string_view text);

}  // namespace hrrp::report
