#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "simulation/scatterers.h"

namespace hrrp::simulation {

enum class Engines : std::uint8_t { propellers, two_on_wings, four_on_wings, at_tail };

/// The sizes and the engines are the real type's. All finer detail is made up, and follows from the name.
struct AircraftType {
  std::string_view name;
  double length_m;
  double span_m;
  Engines engines;
};

inline constexpr std::array<AircraftType, 3> kKnownAircraft{{
    {"An-26", 23.8, 29.2, Engines::propellers},
    {"Citation", 14.4, 15.9, Engines::at_tail},
    {"Yak-42", 36.4, 34.9, Engines::at_tail},
}};

inline constexpr std::array<AircraftType, 10> kUnknownAircraft{{
    {"A220", 35.0, 35.1, Engines::two_on_wings},
    {"A320", 37.6, 35.8, Engines::two_on_wings},
    {"A340", 63.7, 60.3, Engines::four_on_wings},
    {"ATR-42", 22.7, 24.6, Engines::propellers},
    {"B757", 47.3, 38.1, Engines::two_on_wings},
    {"BAe-146", 28.6, 26.3, Engines::four_on_wings},
    {"Dash-8", 32.8, 28.4, Engines::propellers},
    {"Fokker-100", 35.5, 28.1, Engines::at_tail},
    {"King-Air", 13.3, 16.6, Engines::propellers},
    {"Phenom-300", 15.6, 15.9, Engines::at_tail},
}};

Body airframe_of(const AircraftType& type);

/// Another model of the same family: a plug in front of the wing and one behind, and a quarter of the detail moved.
Body stretched_variant(const Body& airframe, double length_m, Random random);

}  // namespace hrrp::simulation
