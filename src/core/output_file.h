#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>

namespace hrrp {

using Path = std::filesystem::path;

/// What a file of this program holds. A command may replace the files of its own kind.
enum class OutputKind : std::uint8_t { results, simulated, converted };

/// While it exists, the files that this thread writes are of its kind, and each that is in the way and is not the
/// program's own of that kind is shown to `check`, which throws to keep it. Without one, files are results, and
/// anything is replaced.
class OutputRule {
 public:
  OutputRule(OutputKind kind, std::function<void(const Path&)> check);
  ~OutputRule();
  OutputRule(const OutputRule&) = delete;
  OutputRule& operator=(const OutputRule&) = delete;

  /// Throws if this thread's rule keeps the file.
  static void require_replaceable(const Path& path);
  static OutputKind current_kind();

 private:
  OutputKind kind_;
  std::function<void(const Path&)> check_;
  const OutputRule* outer_;
};

/// Whether the program wrote this file, and nothing has changed it since.
bool is_own_file(const Path& path, OutputKind kind);
bool is_standard_output(const Path& path);

/// A file that appears whole or not at all: `append` to it or write to `temporary()`, then `commit()`. It keeps the
/// permissions of the file that it replaces. A pipe, a device or an open stream such as /dev/stdout is written in
/// place. Constructing one checks that the place is writable, so do that before any long work.
class OutputFile {
 public:
  explicit OutputFile(Path destination);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// A regular file, for a library that writes by name.
  const Path& temporary();
  void append(std::string_view bytes);
  void commit();

  /// How many exist at this moment. Safe to call from a signal handler.
  static int open_count();

 private:
  void create_temporary(const Path& folder, bool is_private);
  void write_in_place(std::string_view bytes);
  void replace_destination();
  /// Throws with the system's reason.
  void check(bool succeeded) const;

  Path destination_;
  bool is_in_place_;
  Path temporary_;
  int stream_ = -1;  ///< Of a destination that is written in place. A pipe ends when it is closed.
};

void write_file(const Path& path, std::string_view bytes);

/// Creates the folder and its parents.
void make_folder(const Path& path);

}  // namespace hrrp
