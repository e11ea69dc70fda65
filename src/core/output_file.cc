#include "core/output_file.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/error.h"

namespace hrrp {

namespace fs = std::filesystem;

namespace {

std::atomic<int> open_files = 0;

}  // namespace

int OutputFile::open_count() { return open_files; }

OutputFile::OutputFile(Path destination) : destination_(std::move(destination)) {
  require<FileError>(!fs::is_directory(destination_), "cannot write {}: it is a folder", destination_.string());
  if (fs::is_other(destination_)) {  // A pipe or a device must be written to, never replaced.
    temporary_ = destination_;
    ++open_files;
    return;
  }
  if (fs::exists(destination_)) destination_ = fs::canonical(destination_);  // Keeps a link a link.
  temporary_ = destination_.parent_path() / fmt::format(".{}.{}.part", destination_.filename().string(), getpid());
  append("");
  ++open_files;
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (temporary_ != destination_) fs::remove(temporary_, ignored);
  --open_files;
}

void OutputFile::append(std::string_view bytes) {
  std::ofstream file(temporary_, std::ios::binary | std::ios::app);
  file << bytes << std::flush;
  if (!file) fail<FileError>("cannot write {}: {}", destination_.string(), std::generic_category().message(errno));
}

void OutputFile::commit() {
  if (temporary_ == destination_) return;
  std::error_code error;
  fs::rename(temporary_, destination_, error);
  if (error) fail<FileError>("cannot write {}: {}", destination_.string(), error.message());
}

void write_file(const Path& path, std::string_view bytes) {
  OutputFile file(path);
  file.append(bytes);
  file.commit();
}

void make_folder(const Path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail<FileError>("cannot make the folder {}: {}", path.string(), error.message());
}

}  // namespace hrrp
