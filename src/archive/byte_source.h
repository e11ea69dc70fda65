#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "core/output_file.h"

namespace hrrp {

/// Bytes that can be read in pieces: a file or a zip entry.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  virtual std::size_t size() const = 0;
  /// Fills `target` from `offset`, or throws.
  void read(std::size_t offset, std::span<std::byte> target);
  std::string read_text(std::size_t offset, std::size_t length);
  std::string read_all() { return read_text(0, size()); }
  /// Throws unless there are `length` bytes at `offset`.
  void require_bytes(std::size_t offset, std::size_t length) const;

 private:
  virtual void fetch(std::size_t offset, std::span<std::byte> target) = 0;
};

std::unique_ptr<ByteSource> open_bytes(const Path& path);

}  // namespace hrrp
