#pragma once

#include <span>

namespace hrrp::kernels {

/// With w = 1 / (1 + squared distance) from a point to each of the others: the sums of w and of w^2 times the offset.
struct Repulsion {
  float weight;
  float x;
  float y;
};

/// The all-pairs term of t-SNE's gradient, for one point of the plane.
Repulsion repulsion(float x, float y, std::span<const float> xs, std::span<const float> ys);

}  // namespace hrrp::kernels
