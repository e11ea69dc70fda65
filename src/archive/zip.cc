#include "archive/zip.h"

#include <zip.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/limits.h"

namespace hrrp {
namespace {

using ZipHandle = std::unique_ptr<zip_t, decltype(&zip_discard)>;

// Takes over `source`, which may be null.
ZipHandle open_source(zip_source_t* source, int flags) {
  zip_error_t error;
  zip_error_init(&error);
  zip_t* opened = zip_open_from_source(source, flags, &error);
  const std::string reason = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (opened == nullptr) {
    zip_source_free(source);
    fail("it is damaged, cut short or not a zip file ({})", reason);
  }
  return {opened, zip_discard};
}

class EntryBytes final : public ByteSource {
 public:
  EntryBytes(std::shared_ptr<zip_t> archive, const zip_stat_t& entry)
      : zip_(std::move(archive)), index_(entry.index), size_(entry.size) {}
  std::size_t size() const override { return size_; }

 private:
  void fetch(std::size_t offset, std::span<std::byte> target) override {
    if (!file_ || offset < position_) {
      file_.reset(zip_fopen_index(zip_.get(), index_, 0));
      if (!file_) fail("it cannot be unpacked ({})", zip_strerror(zip_.get()));
      position_ = 0;
    }
    while (position_ < offset) {
      std::array<std::byte, 1 << 14> skipped;
      advance(std::span(skipped).first(std::min(skipped.size(), offset - position_)));
    }
    // Pieces that fit in the cache are still there when their checksum is computed.
    constexpr std::size_t kPiece = 1 << 18;
    for (std::size_t at = 0; at < target.size(); at += kPiece) {
      advance(target.subspan(at, std::min(kPiece, target.size() - at)));
    }
    if (position_ == size_) {
      std::byte beyond{};
      check(zip_fread(file_.get(), &beyond, 1) == 0);
      file_.reset();
    }
  }

  void advance(std::span<std::byte> target) {
    check(zip_fread(file_.get(), target.data(), target.size()) == static_cast<zip_int64_t>(target.size()));
    position_ += target.size();
  }

  void check(bool good) const {
    if (!good) fail("it is damaged ({})", zip_file_strerror(file_.get()));
  }

  std::shared_ptr<zip_t> zip_;
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_{nullptr, zip_fclose};
  zip_uint64_t index_;
  std::size_t size_;
  std::size_t position_ = 0;
};

zip_buffer_fragment_t fragment(std::span<const std::byte> bytes) {
  // libzip only reads the fragments, though its type says otherwise.
  return {reinterpret_cast<zip_uint8_t*>(const_cast<std::byte*>(bytes.data())), bytes.size()};
}

void write_entries(ZipHandle archive, std::span<const ZipEntry> entries) {
  const auto check = [&](bool good) {
    if (!good) fail<FileError>("writing failed ({})", zip_strerror(archive.get()));
  };
  for (const ZipEntry& entry : entries) {
    const std::array parts{fragment(std::as_bytes(std::span(entry.head))), fragment(entry.body)};
    zip_source_t* source = zip_source_buffer_fragment(archive.get(), parts.data(), entry.body.empty() ? 1 : 2, 0);
    const zip_int64_t added = zip_file_add(archive.get(), entry.name.c_str(), source, ZIP_FL_ENC_UTF_8);
    if (added < 0) zip_source_free(source);
    check(added >= 0);
    constexpr zip_uint16_t kFirstOfJanuary1980 = (1 << 5) | 1;
    const auto index = static_cast<zip_uint64_t>(added);
    check(zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0) == 0 &&
          zip_file_set_dostime(archive.get(), index, 0, kFirstOfJanuary1980, 0) == 0);
  }
  check(zip_close(archive.get()) == 0);
  [[maybe_unused]] const zip_t* freed_by_closing = archive.release();
}

}  // namespace

ZipReader::ZipReader(const Path& path) : size_(open_bytes(path)->size()) {
  zip_ = open_source(zip_source_file_create(path.c_str(), 0, -1, nullptr), ZIP_RDONLY);
}

ZipReader::ZipReader(std::span<const std::byte> bytes)
    : zip_(open_source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), ZIP_RDONLY)),
      size_(bytes.size()) {}

std::vector<std::string> ZipReader::names() const {
  std::vector<std::string> result;
  for (zip_int64_t i = 0; i < zip_get_num_entries(zip_.get(), 0); ++i) {
    if (const char* name = zip_get_name(zip_.get(), static_cast<zip_uint64_t>(i), 0)) result.emplace_back(name);
  }
  return result;
}

bool ZipReader::contains(const std::string& name) const { return zip_name_locate(zip_.get(), name.c_str(), 0) >= 0; }

std::unique_ptr<ByteSource> ZipReader::open(const std::string& name) const {
  zip_stat_t entry;
  require(zip_stat(zip_.get(), name.c_str(), 0, &entry) == 0, "it has no entry {}", name);
  const double most = static_cast<double>(std::min<std::size_t>(entry.comp_size, size_)) *
                      (entry.comp_method == ZIP_CM_STORE ? 1 : kMaxCompression);
  require(static_cast<double>(entry.size) <= most, "it declares {} bytes, which a file of {} bytes cannot hold",
          entry.size, size_);
  return std::make_unique<EntryBytes>(zip_, entry);
}

void write_zip(const Path& path, std::span<const ZipEntry> entries) {
  OutputFile file(path);
  within(path.string(), [&] {
    zip_source_t* source = zip_source_file_create(file.temporary().c_str(), 0, -1, nullptr);
    write_entries(open_source(source, ZIP_CREATE | ZIP_TRUNCATE), entries);
  });
  file.commit();
}

std::string zip_to_bytes(std::span<const ZipEntry> entries) {
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> memory(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  zip_source_keep(memory.get());
  write_entries(open_source(memory.get(), ZIP_TRUNCATE), entries);
  zip_stat_t written;
  require(zip_source_stat(memory.get(), &written) == 0 && zip_source_open(memory.get()) == 0, "writing a zip failed");
  std::string bytes(written.size, '\0');
  zip_source_read(memory.get(), bytes.data(), bytes.size());
  zip_source_close(memory.get());
  return bytes;
}

}  // namespace hrrp
