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

/// Refuses a size above the machine's memory or the limit set on this process.
void require_memory(double bytes);

}  // namespace hrrp
