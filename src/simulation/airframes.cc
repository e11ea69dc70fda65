#include "simulation/airframes.h"

#include <cmath>

namespace hrrp::simulation {
namespace {

constexpr double kAft = std::numbers::pi;

class Builder {
 public:
  explicit Builder(const AircraftType& type) : type_(type), random_(Random(0).stream(type.name)) {}

  Body build() && {
    add_fuselage();
    add_wing();
    add_tail();
    add_engines();
    return std::move(body_);
  }

 private:
  double strength(double median) { return median * std::exp(0.45 * random_.normal()); }

  void add_pair(Scatterer left) {
    body_.push_back(left);
    left.y = -left.y;
    left.facing = -left.facing;
    body_.push_back(left);
  }

  // The radome, the cockpit and the tail cone; then doors, aerials and fairings.
  void add_fuselage() {
    const double half = type_.length_m / 2;
    const double radius = type_.length_m / 20;
    body_.push_back({half, 0, 0, strength(1.2), 0, 1.5});
    body_.push_back({0.84 * half, 0, 0.5 * radius, strength(1), 0, 0.7});
    body_.push_back({-half, 0, 0.4 * radius, strength(0.8), kAft, 1.5});
    for (int i = 0; i < 6; ++i) {
      body_.push_back({random_.uniform(-0.8, 0.8) * half, 0, random_.sign() * radius, strength(0.6),
                       random_.uniform(0, 2 * kAft), 0.5});
      add_pair({random_.uniform(-0.85, 0.8) * half, radius, random_.uniform(-0.5, 0.5) * radius, strength(0.5),
                kAft / 2 + random_.normal(), random_.uniform(0.5, 2)});
    }
  }

  double wing_x(double y) const {
    return 0.07 * type_.length_m - (type_.engines == Engines::propellers ? 0.06 : 0.5) * y;
  }
  double wing_z(double y) const {
    return type_.engines == Engines::propellers ? type_.length_m / 20 : 0.09 * y - type_.length_m / 30;
  }

  // The root and the tip; slats on the leading edge, and flap tracks on the trailing edge.
  void add_wing() {
    const double half = type_.span_m / 2;
    add_pair({wing_x(0.1 * half), 0.1 * half, wing_z(0), strength(1), kAft / 4, 1});
    add_pair({wing_x(half), half, wing_z(half), strength(0.5), kAft / 2, 0.3});
    for (int i = 0; i < 6; ++i) {
      const double y = random_.uniform(0.2, 0.9) * half;
      const bool trailing = i % 2 == 0;
      const double chord = 0.24 * (half - 0.7 * y);
      add_pair({wing_x(y) - (trailing ? chord : 0), y, wing_z(y), strength(0.45),
                (trailing ? kAft : 0) + 0.6 * random_.normal(), random_.uniform(0.5, 2.5)});
    }
  }

  void add_tail() {
    const double length = type_.length_m;
    const double height = random_.uniform(0.15, 0.22) * length;
    const double tailplane_z = type_.engines == Engines::at_tail ? height : 0.04 * length;
    body_.push_back({-0.48 * length, 0, height, strength(0.6), kAft, 0.3});
    body_.push_back({-random_.uniform(0.3, 0.38) * length, 0, 0.06 * length, strength(0.7), 0, 0.5});
    add_pair({-0.49 * length, random_.uniform(0.14, 0.19) * type_.span_m, tailplane_z, strength(0.45), kAft / 2, 0.5});
  }

  // Intakes and exhausts are cavities, and the brightest parts.
  void add_engines() {
    const double nacelle = random_.uniform(0.09, 0.14) * type_.length_m;
    for (int pair = 0; pair < (type_.engines == Engines::four_on_wings ? 2 : 1); ++pair) {
      const bool at_tail = type_.engines == Engines::at_tail;
      const double y = at_tail ? 0.08 * type_.length_m : (random_.uniform(0.13, 0.18) + 0.16 * pair) * type_.span_m;
      const double x = at_tail ? -random_.uniform(0.14, 0.24) * type_.length_m : wing_x(y) + 0.7 * nacelle;
      const double z = at_tail ? 0.03 * type_.length_m : wing_z(y) - 0.03 * type_.length_m;
      add_pair({x, y, z, strength(1.8), 0, 1.5, type_.engines == Engines::propellers});
      add_pair({x - nacelle, y, z, strength(1.4), kAft, 1.5});
    }
  }

  AircraftType type_;
  Random random_;
  Body body_;
};

}  // namespace

Body airframe_of(const AircraftType& type) { return Builder(type).build(); }

Body stretched_variant(const Body& airframe, double length_m, Random random) {
  const double plug = random.sign() * random.uniform(0.025, 0.06) * length_m;
  Body variant = airframe;
  for (Scatterer& point : variant) {
    if (std::abs(point.x) > 0.15 * length_m && std::abs(point.y) < 0.2 * length_m)
      point.x += point.x > 0 ? plug : -plug;
    if (random.chance(0.25)) point.x += 0.04 * length_m * random.normal();
  }
  return variant;
}

}  // namespace hrrp::simulation
