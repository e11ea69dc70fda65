#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "archive/array.h"
#include "core/monitor.h"

namespace hrrp::simulation {

struct FmcwOptions {
  size_t train_rows = 1200;
  size_t scenes = 100;  ///< For each overlap.
  size_t chirps = 16;
  size_t antennas = 2;     ///< In a line, half a wavelength apart.
  std::uint64_t seed = 0;  ///< Another seed is also another room.

  void validate() const;
};

/// The variables of one file. `X` is complex: rows x chirps x antennas x beat samples.
struct FrameFile {
  std::string name;
  size_t rows = 0;
  std::vector<std::pair<std::string, Array>> arrays;
};

/// Raw frames of a 60 GHz radar, in a room whose own echo is louder than the objects that move through it.
///
/// "train" has single carts and bicycles. "overlap" has pairs that move side by side, with their true targets and a
/// `setting`. "background" has the empty room. At a positive angle, each antenna's phase leads that of the one before.
std::vector<FrameFile> simulate_fmcw(const FmcwOptions& options, Monitor& monitor = silent_monitor());

}  // namespace hrrp::simulation
