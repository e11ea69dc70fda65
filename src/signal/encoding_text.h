// The parts of an encoding, as options spell them.
#pragma once

#include <string>
#include <string_view>

#include "hrrp/encoding.h"

namespace hrrp {

std::string_view name_of(Scale scale);
std::string_view name_of(Domain domain);
Scale parse_scale(std::string_view name);
Domain parse_domain(std::string_view name);

/// From and to "power", "db" or "db:0.25".
void set_scale(Encoding& encoding, std::string_view text);
std::string scale_text(const Encoding& encoding);

/// From and to "A:B".
Gate parse_gate(std::string_view text);
std::string text_of(Gate gate);

/// From and to "A,B".
Antennas parse_antennas(std::string_view text, double spacing);
std::string text_of(const Antennas& antennas);

/// "frame", "FILE" for a recorded one, or nothing.
std::string_view background_text(const Encoding& encoding);

/// All that it does: "--domain beat --gate 0:32". Empty if it does nothing.
std::string text_of(const Encoding& encoding);

}  // namespace hrrp
