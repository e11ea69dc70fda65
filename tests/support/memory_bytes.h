#pragma once

#include <algorithm>

#include "archive/byte_source.h"

namespace hrrp {

class MemoryBytes final : public ByteSource {
 public:
  explicit MemoryBytes(std::span<const std::byte> bytes) : bytes_(bytes) {}
  std::size_t size() const override { return bytes_.size(); }

 private:
  void fetch(std::size_t offset, std::span<std::byte> target) override {
    std::ranges::copy(bytes_.subspan(offset, target.size()), target.begin());
  }

  std::span<const std::byte> bytes_;
};

/// The caller keeps `bytes` alive.
inline std::unique_ptr<ByteSource> view_bytes(std::span<const std::byte> bytes) {
  return std::make_unique<MemoryBytes>(bytes);
}

}  // namespace hrrp
