#include "core/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <fstream>
#include <memory>
#include <random>
#include <system_error>
#include <utility>

#include "core/error.h"
#include "core/limits.h"

namespace hrrp {

namespace fs = std::filesystem;

namespace {

using FileStatus = struct stat;

std::atomic<int> open_files = 0;
thread_local const OutputRule* current_rule = nullptr;

// The program signs a file in the digits of its modification time that lie below a millisecond. That needs no file
// beside it and no room in its format, and whatever else writes to the file removes the signature. Where it is lost
// (a plain copy, or a file system with coarse times), the file counts as the user's.
constexpr std::int64_t kNanosecondsInMillisecond = 1'000'000;

std::int64_t signature_of(const FileStatus& file, OutputKind kind) {
  std::seed_seq mixer{std::int64_t{file.st_size}, std::int64_t{file.st_mtim.tv_sec},
                      file.st_mtim.tv_nsec / kNanosecondsInMillisecond, static_cast<std::int64_t>(kind)};
  std::array<std::uint32_t, 1> hash{};
  mixer.generate(hash.begin(), hash.end());
  return 1 + hash[0] % (kNanosecondsInMillisecond - 1);  // Never 0, which is what coarse times have.
}

void sign(int descriptor, OutputKind kind) {
  FileStatus file{};
  if (fstat(descriptor, &file) != 0) return;
  std::array times{file.st_atim, file.st_mtim};
  times[1].tv_nsec += signature_of(file, kind) - file.st_mtim.tv_nsec % kNanosecondsInMillisecond;
  futimens(descriptor, times.data());
}

// /dev/stdout and /dev/fd/3 name a stream that is open already, which may lead to a regular file.
bool is_stream(const Path& path) {
  const std::string name = path.lexically_normal().string();
  return fs::is_other(path) || is_standard_output(path) || name == "/dev/stderr" || name.starts_with("/dev/fd/") ||
         name.starts_with("/proc/self/fd/");
}

// A link stays a link, also one whose target is not there yet.
Path behind_links(Path path) {
  for (size_t depth = 0; depth < kMaxNesting && fs::is_symlink(path); ++depth)
    path = path.parent_path() / fs::read_symlink(path);
  return path;
}

}  // namespace

OutputRule::OutputRule(OutputKind kind, std::function<void(const Path&)> check)
    : kind_(kind), check_(std::move(check)), outer_(std::exchange(current_rule, this)) {}

OutputRule::~OutputRule() { current_rule = outer_; }

OutputKind OutputRule::current_kind() { return current_rule == nullptr ? OutputKind::results : current_rule->kind_; }

void OutputRule::require_replaceable(const Path& path) {
  if (current_rule == nullptr || !fs::is_regular_file(path) || is_stream(path) || fs::file_size(path) == 0) return;
  if (!is_own_file(path, current_rule->kind_)) current_rule->check_(path);
}

bool is_own_file(const Path& path, OutputKind kind) {
  FileStatus file{};
  return stat(path.c_str(), &file) == 0 && file.st_mtim.tv_nsec % kNanosecondsInMillisecond == signature_of(file, kind);
}

bool is_standard_output(const Path& path) {
  FileStatus named{};
  FileStatus output{};
  return stat(path.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 && named.st_dev == output.st_dev &&
         named.st_ino == output.st_ino;
}

int OutputFile::open_count() { return open_files; }

OutputFile::OutputFile(Path destination) : destination_(std::move(destination)), is_in_place_(is_stream(destination_)) {
  require<FileError>(!fs::is_directory(destination_), "cannot write {}: it is a folder", destination_.string());
  if (is_in_place_) return;
  OutputRule::require_replaceable(destination_);
  destination_ = behind_links(destination_);
  const bool exists = fs::exists(destination_);
  check(!exists || access(destination_.c_str(), W_OK) == 0);
  create_temporary(destination_.parent_path(), exists);
}

OutputFile::~OutputFile() {
  if (stream_ >= 0) close(stream_);
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());
  --open_files;
}

void OutputFile::check(bool succeeded) const {
  if (!succeeded) fail<FileError>("cannot write {}: {}", destination_.string(), std::generic_category().message(errno));
}

void OutputFile::create_temporary(const Path& folder, bool is_private) {
  std::random_device random;
  constexpr size_t kLongestStem = 200;  // A file's name has at most 255 bytes.
  const std::string stem = destination_.filename().string().substr(0, kLongestStem);
  const Path path = folder / fmt::format(".{}.{:08x}{:08x}.part", stem, random(), random());
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0666);
  check(descriptor >= 0);
  ++open_files;
  close(descriptor);
  temporary_ = path;
}

const Path& OutputFile::temporary() {
  if (temporary_.empty()) create_temporary(fs::temp_directory_path(), true);
  return temporary_;
}

void OutputFile::append(std::string_view bytes) {
  if (temporary_.empty()) return write_in_place(bytes);
  std::ofstream file(temporary_, std::ios::binary | std::ios::app);
  file << bytes << std::flush;
  check(file.good());
}

void OutputFile::write_in_place(std::string_view bytes) {
  if (stream_ < 0) {
    stream_ = is_standard_output(destination_) ? dup(STDOUT_FILENO)
                                               : open(destination_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    check(stream_ >= 0);
  }
  while (!bytes.empty()) {
    const ssize_t written = write(stream_, bytes.data(), bytes.size());
    check(written >= 0);
    bytes.remove_prefix(static_cast<size_t>(written));
  }
}

void OutputFile::commit() {
  if (!is_in_place_) return replace_destination();
  write_in_place("");
  std::ifstream file(temporary_, std::ios::binary);
  std::string piece(size_t{1} << 20, '\0');
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0)
    write_in_place({piece.data(), static_cast<size_t>(file.gcount())});
}

void OutputFile::replace_destination() {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(temporary_.c_str(), "re"), std::fclose);
  check(file != nullptr);
  const int descriptor = fileno(file.get());
  if (FileStatus old{}; stat(destination_.c_str(), &old) == 0) {
    // Only root may give a file away, but any member of its group may keep that.
    std::ignore = fchown(descriptor, geteuid() == 0 ? old.st_uid : geteuid(), old.st_gid);
    fchmod(descriptor, old.st_mode & 0777);
  }
  check(fsync(descriptor) == 0);  // Or a power cut could leave the new name on an empty file.
  sign(descriptor, OutputRule::current_kind());
  check(std::rename(temporary_.c_str(), destination_.c_str()) == 0);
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
