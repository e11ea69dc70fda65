#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace hrrp {

void* allocate_aligned(std::size_t bytes);
void free_aligned(void* memory) noexcept;

/// Gives memory aligned for vector loads, and leaves new elements unset so that large arrays are written only once.
template <class T>
struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <class U>
  explicit BufferAllocator(const BufferAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_aligned(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t /*count*/) noexcept { free_aligned(memory); }
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const BufferAllocator&) const = default;
};

template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

}  // namespace hrrp
