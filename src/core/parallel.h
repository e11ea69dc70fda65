// Parallel loops. Work is cut at fixed places, so no result depends on the number of threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

namespace hrrp {

/// Calls `task` with 0 to count - 1, in any order. An exception from a task reaches the caller.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);

constexpr std::size_t chunk_count(std::size_t count, std::size_t chunk) { return (count + chunk - 1) / chunk; }

/// Calls `task(begin, end)` for each run of `chunk` items.
template <class Task>
void parallel_chunks(std::size_t count, std::size_t chunk, const Task& task) {
  parallel_for(chunk_count(count, chunk),
               [&](std::size_t index) { task(index * chunk, std::min(count, (index + 1) * chunk)); });
}

/// Runs `work` with its parallel loops on at most `threads` threads; 0 means all cores.
void with_threads(std::size_t threads, const std::function<void()>& work);

}  // namespace hrrp
