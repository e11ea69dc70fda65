#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "archive/byte_source.h"

struct zip;

namespace hrrp {

class ZipReader {
 public:
  explicit ZipReader(const Path& path);
  /// The caller keeps `bytes` alive.
  explicit ZipReader(std::span<const std::byte> bytes);

  std::vector<std::string> names() const;
  bool contains(const std::string& name) const;
  /// The entry keeps the zip open. Its checksum is checked when its last byte is read.
  std::unique_ptr<ByteSource> open(const std::string& name) const;

 private:
  std::shared_ptr<zip> zip_;
  std::size_t size_ = 0;
};

/// An entry holds `head` and then `body`, so that large arrays are not copied.
struct ZipEntry {
  std::string name;
  std::string head;
  std::span<const std::byte> body;
};

/// Uncompressed and with fixed timestamps: the same entries give the same bytes.
void write_zip(const Path& path, std::span<const ZipEntry> entries);
std::string zip_to_bytes(std::span<const ZipEntry> entries);

}  // namespace hrrp
