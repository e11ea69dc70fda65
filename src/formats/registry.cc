#include "formats/registry.h"

#include <algorithm>
#include <array>
#include <regex>
#include <set>

#include "archive/npy.h"
#include "core/error.h"
#include "core/limits.h"
#include "core/table.h"
#include "core/text.h"
#include "formats/csv.h"
#include "formats/csv_writer.h"
#include "formats/hdf5.h"
#include "formats/mat.h"
#include "formats/touchstone.h"

namespace hrrp {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view name;
  std::unique_ptr<Archive> (*open)(const Path&);
  void (*write)(const Path&, std::span<const NamedArray>) = nullptr;
};

std::unique_ptr<Archive> open_table(const Path& path) { return open_csv(open_bytes(path)); }

void write_one_array(const Path& path, std::span<const NamedArray> arrays) {
  require(arrays.size() == 1, "an .npy file holds one array, and there are {}; write an .npz",
          listed(names_in(arrays)));
  write_npy(path, arrays.front());
}

constexpr std::array kFormats{
    Format{".npz", [](const Path& path) { return open_npz(ZipReader(path)); }, write_npz},
    Format{".npy", [](const Path& path) { return open_npy(open_bytes(path), "array"); }, write_one_array},
    Format{".mat", open_mat, write_mat},
    Format{".h5", open_hdf5, write_hdf5},
    Format{".hdf5", open_hdf5, write_hdf5},
    Format{".csv", open_table, write_csv},
    Format{".tsv", open_table, write_csv},
    Format{".txt", open_table},
    Format{".dat", open_table},
    Format{".s1p", [](const Path& path) { return open_touchstone(open_bytes(path)->read_all(), 1); }},
    Format{".s2p", [](const Path& path) { return open_touchstone(open_bytes(path)->read_all(), 2); }},
};

const Format* format_of(const Path& path) {
  const auto* found = std::ranges::find(kFormats, lower_case(path.extension().string()), &Format::name);
  return found == kFormats.end() ? nullptr : found;
}

bool is_hidden(const Path& path) {
  const std::string name = path.filename().string();
  return name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX";
}

// A .txt file beside the data is as often prose as numbers.
bool is_prose(const Path& path) {
  static const std::regex usual_name("(read_?me|licen[cs]e).*");
  const std::string name = lower_case(path.filename().string());
  if (!name.ends_with(".txt")) return false;
  if (std::regex_match(name, usual_name)) return true;
  const std::unique_ptr<ByteSource> bytes = open_bytes(path);
  const std::string start = bytes->read_text(0, std::min<size_t>(bytes->size(), 1 << 16));
  return std::ranges::count_if(start, [](char letter) { return letter >= '0' && letter <= '9'; }) * 10 <
         std::ssize(start);
}

void add_folder(const Path& folder, size_t depth, Monitor& monitor, std::vector<Path>& files) {
  require(depth <= kMaxNesting, "{}: folders are nested more than {} deep", folder.string(), kMaxNesting);
  std::vector<Path> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) entries.push_back(entry.path());
  std::ranges::sort(entries,
                    [](const Path& left, const Path& right) { return natural_less(left.native(), right.native()); });
  for (const Path& entry : entries) {
    if (is_hidden(entry)) continue;
    if (fs::is_directory(entry)) {
      add_folder(entry, depth + 1, monitor, files);
    } else if (format_of(entry) != nullptr && fs::file_size(entry) == 0) {
      monitor.warn(fmt::format("skipped {}, which is empty", entry.string()));
    } else if (format_of(entry) != nullptr && !is_prose(entry)) {
      files.push_back(entry);
    }
  }
}

// A shell expands run*.mat in the order run1, run10, run2, and the order of files is time.
void undo_shell_order(std::vector<Path>& paths) {
  const auto sorted_by = [&](auto key) { return std::ranges::is_sorted(paths, {}, key); };
  const auto letters_and_digits = [](const Path& path) {
    std::string name = lower_case(path.native());
    std::erase_if(name, [](char letter) { return std::ispunct(static_cast<unsigned char>(letter)) != 0; });
    return name;
  };
  if (!sorted_by([](const Path& path) { return path.native(); }) && !sorted_by(letters_and_digits)) return;
  std::ranges::sort(paths,
                    [](const Path& left, const Path& right) { return natural_less(left.native(), right.native()); });
}

}  // namespace

std::unique_ptr<Archive> open_archive(const Path& path) {
  require<FileError>(fs::exists(path), "there is no such file");
  const Format* format = format_of(path);
  if (format == nullptr) fail("its extension is none of {}", listed(names_in(kFormats)));
  require(fs::is_regular_file(path) && fs::file_size(path) > 0, "it is empty");
  return format->open(path);
}

std::vector<std::pair<std::string, Array>> read_variables(const Path& path, Monitor& monitor) {
  return within(path.string(), [&] {
    const std::unique_ptr<Archive> archive = open_archive(path);
    std::vector<std::pair<std::string, Array>> variables;
    for (const Variable& variable : archive->variables()) {
      if (variable.kind == Kind::unreadable) {
        monitor.warn(fmt::format("left out {}, which is {}", variable.name, variable.problem));
      } else {
        variables.emplace_back(variable.name, archive->read(variable));
      }
    }
    require(!variables.empty(), "it holds nothing that can be read");
    return variables;
  });
}

std::vector<Source> find_sources(std::span<const Path> paths, Monitor& monitor) try {
  std::vector<Path> given(paths.begin(), paths.end());
  undo_shell_order(given);
  std::vector<Path> files;
  for (const Path& path : given) {
    require<FileError>(fs::exists(path), "{}: there is no such file or folder", path.string());
    const size_t before = files.size();
    if (fs::is_directory(path)) {
      add_folder(path, 0, monitor, files);
      require(files.size() > before, "{} holds no data file ({})", path.string(), listed(names_in(kFormats)));
    } else if (given.size() > 1 && fs::is_regular_file(path) && fs::file_size(path) == 0) {
      monitor.warn(fmt::format("skipped {}, which is empty", path.string()));
    } else {
      files.push_back(path);
    }
  }
  std::vector<Source> sources;
  sources.reserve(files.size());
  for (const Path& file : files) sources.push_back({file, [file] { return open_archive(file); }});
  return sources;
} catch (const fs::filesystem_error& error) {
  fail<FileError>("{}: {}", error.path1().string(), error.code().message());
}

bool is_array_path(const Path& path) { return format_of(path) != nullptr && format_of(path)->open != open_table; }

void require_writable(const Path& path) {
  std::vector<std::string> writable;
  for (const Format& format : kFormats) {
    if (format.write != nullptr) writable.emplace_back(format.name);
  }
  require(format_of(path) != nullptr && format_of(path)->write != nullptr,
          "cannot write {}: give it one of the extensions {}", path.string(), listed(writable));
  const OutputFile trial(path);
}

void write_arrays(const Path& path, std::span<const NamedArray> arrays) {
  require_writable(path);
  format_of(path)->write(path, arrays);
}

}  // namespace hrrp
