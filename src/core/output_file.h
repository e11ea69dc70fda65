#pragma once

#include <filesystem>
#include <string_view>

namespace hrrp {

using Path = std::filesystem::path;

/// A file that appears whole or not at all: write to `temporary()`, then `commit()`.
/// Constructing one checks that the place is writable, so do that before any long work.
class OutputFile {
 public:
  explicit OutputFile(Path destination);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  const Path& temporary() const { return temporary_; }
  void append(std::string_view bytes);
  void commit();

  /// How many exist at this moment. Safe to call from a signal handler.
  static int open_count();

 private:
  Path destination_;
  Path temporary_;
};

void write_file(const Path& path, std::string_view bytes);

/// Creates the folder and its parents.
void make_folder(const Path& path);

}  // namespace hrrp
