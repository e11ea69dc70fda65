// Limits far above real use, which make a wrong or damaged file fail at once.
#pragma once

#include <cstddef>

namespace hrrp {

inline constexpr std::size_t kMinCells = 16;
inline constexpr std::size_t kMaxCells = std::size_t{1} << 20;
inline constexpr std::size_t kMaxChannels = 1024;
inline constexpr std::size_t kMaxClasses = 10'000;
inline constexpr std::size_t kMaxRows = 2'000'000'000;
inline constexpr std::size_t kMaxDimensions = 32;
inline constexpr std::size_t kMaxNesting = 16;
/// Deflate cannot shrink data by more than a factor of 1,032.
inline constexpr double kMaxCompression = 1100;

/// What a control group, and so a container, allows a process. Infinite where it sets no limit.
struct ContainerLimits {
  double memory_bytes;
  double cores;

  /// From proc/self/cgroup and sys/fs/cgroup under `root`, of version 1 or 2.
  static ContainerLimits read(const char* root);
  /// Of this process, read once.
  static const ContainerLimits& own();
};

/// Refuses a size above the machine's memory, its container's, or the limit set on this process.
void require_memory(double bytes);

}  // namespace hrrp
