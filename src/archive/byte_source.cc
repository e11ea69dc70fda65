#include "archive/byte_source.h"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/error.h"
#include "core/limits.h"

namespace hrrp {
namespace {

class FileBytes final : public ByteSource {
 public:
  explicit FileBytes(const Path& path) {
    std::error_code error;
    size_ = std::filesystem::file_size(path, error);
    if (error) fail<FileError>("cannot read it: {}", error.message());
    file_.open(path, std::ios::binary);
    if (!file_) fail<FileError>("cannot read it: {}", std::generic_category().message(errno));
  }
  std::size_t size() const override { return size_; }

 private:
  void fetch(std::size_t offset, std::span<std::byte> target) override {
    file_.seekg(static_cast<std::streamoff>(offset));
    file_.read(reinterpret_cast<char*>(target.data()), static_cast<std::streamsize>(target.size()));
    require<FileError>(file_.good(), "reading failed at byte {}", offset);
  }

  std::ifstream file_;
  std::size_t size_ = 0;
};

}  // namespace

void ByteSource::require_bytes(std::size_t offset, std::size_t length) const {
  require(offset <= size() && length <= size() - offset,
          "it is cut short or damaged: {} bytes are declared at byte {}, and it ends at byte {}", length, offset,
          size());
}

void ByteSource::read(std::size_t offset, std::span<std::byte> target) {
  require_bytes(offset, target.size());
  fetch(offset, target);
}

std::string ByteSource::read_text(std::size_t offset, std::size_t length) {
  require_bytes(offset, length);
  require_memory(static_cast<double>(length));
  std::string text(length, '\0');
  fetch(offset, std::as_writable_bytes(std::span(text)));
  return text;
}

std::unique_ptr<ByteSource> open_bytes(const Path& path) { return std::make_unique<FileBytes>(path); }

}  // namespace hrrp
