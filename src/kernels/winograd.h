#pragma once

// The transforms of Winograd's minimal filtering (Lavin and Gray, 2016), at the points 0, +-1, +-2, +-1/2 and infinity.

#include <array>
#include <cstddef>

namespace hrrp::kernels {

inline constexpr std::size_t kWinogradPoints = 8;
/// The points 1 to 6 are each of these, and then its negative.
inline constexpr std::array<float, 3> kWinogradPairs{1, 2, 0.5F};

/// A signal of positions x channels, cut into tiles. Its transform is points x tiles x channels.
struct Tiling {
  std::size_t tiles;
  std::size_t outputs;  ///< Of a tile, from 2 to 7. Tiles start this many positions apart.
  std::size_t channels;
};

/// B^T d for the eight positions d from the start of each tile. With M(x) the product of x - a over the finite points,
/// the row of B^T for a has the coefficients of M(x) / (x - a), and that for infinity has those of M(x).
void transform_inputs(Tiling tiling, const float* signal, float* points);

/// signal = activate(bias + A^T m), where A has the powers of each point.
void transform_outputs(Tiling tiling, const float* points, const float* bias, float leak, float* signal);

/// A g, which takes a gradient at the outputs to the points.
void transform_gradients(Tiling tiling, const float* signal, float* points);

}  // namespace hrrp::kernels
