#pragma once

#include <span>
#include <vector>

#include "core/matrix.h"
#include "signal/geometry.h"

namespace hrrp {

/// A fixed stretch about the middle of a profile: cell i is read from middle + (i - middle) stretch + offset, by a
/// cubic, with the ends joined. Profiles are cells x channels.
class CyclicWarp {
 public:
  CyclicWarp(Geometry geometry, double stretch, double offset);

  void apply(std::span<const float> profile, std::span<float> result) const;

 private:
  // Values from `begin` on are read from consecutive places, and so as vectors.
  struct Run {
    size_t begin;
    size_t end;
    size_t source;
  };

  size_t channels_;
  Matrix weights_;
  std::vector<Run> runs_;
};

}  // namespace hrrp
