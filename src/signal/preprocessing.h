#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/matrix.h"
#include "signal/geometry.h"

namespace hrrp {

enum class Alignment : std::uint8_t {
  none,
  gravity,  ///< The published rule: one cyclic shift that puts the amplitudes' centre of gravity in the middle.
  echo,     ///< The circular centroid of the echo above the noise, which neither noise nor the gate's edge pulls.
};

/// From amplitudes to a unit vector. The defaults are the published method.
struct Preprocessing {
  Alignment alignment = Alignment::gravity;
  bool removes_floor = false;  ///< Subtracts twice the profile's own noise power from each cell.
  int log2_exponent = 0;       ///< Amplitudes are raised to the power 2^log2_exponent.
  bool smooths = false;        ///< Mixes each cell with an eighth of each neighbour.

  std::string describe() const;
  bool operator==(const Preprocessing&) const = default;
};

/// Whether a row has a positive value and none that is not finite.
bool is_valid_profile(std::span<const float> amplitudes);
std::vector<size_t> valid_rows(ConstView amplitudes);

class Preprocessor {
 public:
  struct Scratch {
    Buffer<float> scaled;
    Buffer<float> powers;
    Buffer<float> mixed;
    Buffer<float> result;
    // Of the latest profile: its peak, the cells that it was moved right by, and its length over its peak before it was
    // brought to unit length.
    float peak = 0;
    size_t shift = 0;
    float length = 0;
  };

  Preprocessor(Geometry geometry, const Preprocessing& steps);

  Geometry geometry() const { return geometry_; }
  const Preprocessing& steps() const { return steps_; }

  /// Takes a valid profile, and writes it as cells x channels, the network's layout. All channels are scaled and
  /// shifted together. Returns the noise's share of the profile's energy.
  float apply(std::span<const float> amplitudes, std::span<float> result, Scratch& scratch) const;
  /// The same into the scratch, without measuring noise that no step needs.
  std::span<const float> apply(std::span<const float> amplitudes, Scratch& scratch) const;
  /// On all threads.
  Matrix apply(ConstView amplitudes) const;

  /// The same on the calling thread.
  void apply(ConstView amplitudes, View results) const;

 private:
  float noise_if_needed(std::span<const float> amplitudes, Scratch& scratch) const;
  void transform(float noise_power, std::span<float> result, Scratch& scratch) const;
  size_t shift(Scratch& scratch, float noise_power) const;
  void smooth(std::span<float> channel, Buffer<float>& copy) const;

  Geometry geometry_;
  Preprocessing steps_;
  Matrix positions_;  // For each value of a row: its cell counted from 1, and the cosine and sine of its place.
};

/// The share of a valid profile's energy that is noise.
float noise_share(std::span<const float> amplitudes, Preprocessor::Scratch& scratch);

}  // namespace hrrp
