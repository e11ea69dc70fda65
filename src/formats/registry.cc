#include "formats/registry.h"

#include <algorithm>
#include <array>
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
#include "formats/pattern.h"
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

// The N of .sNp, or 0.
size_t ports_in(const Path& path) {
  static const Pattern extension("(?i)^\\.s([1-9][0-9]?)p$");
  const std::string text = path.extension().string();
  return static_cast<size_t>(parse_number(extension.find_in(text).value_or("")).value_or(0));
}

std::unique_ptr<Archive> open_network(const Path& path) {
  return open_touchstone(open_bytes(path)->read_all(), ports_in(path));
}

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
    Format{".sNp", open_network},
    Format{".ts", open_network},
};

const Format* format_of(const Path& path) {
  const auto* found =
      std::ranges::find(kFormats, ports_in(path) > 0 ? ".sNp" : lower_case(path.extension().string()), &Format::name);
  return found == kFormats.end() ? nullptr : found;
}

bool is_hidden(const Path& path) {
  const std::string name = path.filename().string();
  return name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX";
}

// What people keep beside their data, and that could not be data.
bool is_by_product(const Path& path) {
  static const Pattern name(
      "(?i)(read_?me|licen[cs]e).*|thumbs\\.db|desktop\\.ini|.*\\.(jpe?g|png|gif|svg|bmp|fig|mp4|avi|pdf|docx?|pptx?|"
      "md|rst|"
      "tex|html?|py|pyc|ipynb|m|sh|toml|ya?ml|ini|cfg|hrrp)");
  return name.matches_all_of(path.filename().string()) &&
         (format_of(path) == nullptr || lower_case(path.extension().string()) == ".txt");
}

bool holds_results(const Path& path) {
  static const Pattern header("^(row.label.nearest.score.p_value|method.([^\n]*\\W)?seed\\W)");
  if (format_of(path)->open == open_table) {
    const std::unique_ptr<ByteSource> bytes = open_bytes(path);
    return header.find_in(bytes->read_text(0, std::min<size_t>(bytes->size(), 64))).has_value();
  }
  // Opening every file would be slow, and so only the program's own are looked into.
  return is_own_file(path, OutputKind::results) &&
         within(path.string(), [&] { return format_of(path)->open(path)->find("p_value") != nullptr; });
}

// A .txt file beside the data is as often prose as numbers.
bool is_prose(const Path& path) {
  if (lower_case(path.extension().string()) != ".txt") return false;
  const std::unique_ptr<ByteSource> bytes = open_bytes(path);
  const std::string start = bytes->read_text(0, std::min<size_t>(bytes->size(), 1 << 16));
  return std::ranges::count_if(start, [](char letter) { return letter >= '0' && letter <= '9'; }) * 10 <
         std::ssize(start);
}

struct FolderContents {
  std::vector<Path> files;
  std::vector<std::string> unread;  // Files that may be data, and folders with files but none that is read.
};

void add_folder(const Path& folder, size_t depth, Monitor& monitor, FolderContents& found) {
  require(depth <= kMaxNesting, "{}: folders are nested more than {} deep", folder.string(), kMaxNesting);
  std::vector<Path> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) entries.push_back(entry.path());
  std::erase_if(entries, is_hidden);
  std::ranges::sort(entries,
                    [](const Path& left, const Path& right) { return natural_less(left.native(), right.native()); });
  const size_t files_before = found.files.size();
  const size_t unread_before = found.unread.size();
  for (const Path& entry : entries) {
    if (fs::is_directory(entry)) {
      // A report lists the files of its own folder there.
      if (!fs::exists(entry / ".contents")) add_folder(entry, depth + 1, monitor, found);
    } else if (is_by_product(entry)) {
      continue;
    } else if (format_of(entry) == nullptr) {
      found.unread.push_back(escaped_unless_utf8(entry.string()));
    } else if (fs::file_size(entry) == 0) {
      monitor.warn(fmt::format("skipped {}, which is empty", escaped_unless_utf8(entry.string())));
    } else if (!is_prose(entry) && !holds_results(entry)) {
      found.files.push_back(entry);
    }
  }
  if (depth == 0 || entries.empty() || found.files.size() > files_before) return;
  found.unread.resize(unread_before);
  monitor.warn(escaped_unless_utf8(
      fmt::format("skipped the folder {}, which holds no data file that can be read, only such as {}", folder.string(),
                  entries.front().filename().string())));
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
        continue;
      }
      try {
        variables.emplace_back(variable.name, archive->read(variable));
      } catch (const Error& error) {
        if (variable.kind != Kind::text || variable.is_table_column) throw;
        monitor.warn(fmt::format("left out {}", error.what()));
      }
    }
    require(!variables.empty(), "it holds nothing that can be read");
    return variables;
  });
}

std::vector<Source> find_sources(std::span<const Path> paths, Monitor& monitor) try {
  std::vector<Path> given(paths.begin(), paths.end());
  undo_shell_order(given);
  FolderContents found;
  std::vector<Path>& files = found.files;
  for (const Path& path : given) {
    require<FileError>(fs::exists(path), "{}: there is no such file or folder", path.string());
    const size_t before = files.size();
    if (fs::is_directory(path)) {
      add_folder(path, 0, monitor, found);
      require(files.size() > before, "{} holds no data file ({})", path.string(), listed(names_in(kFormats)));
    } else if (given.size() > 1 && fs::is_regular_file(path) && fs::file_size(path) == 0) {
      monitor.warn(fmt::format("skipped {}, which is empty", path.string()));
    } else {
      files.push_back(path);
    }
  }
  if (!found.unread.empty()) {
    monitor.warn(fmt::format("skipped {}, since only these extensions are read: {}", listed(found.unread, 5),
                             listed(names_in(kFormats))));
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
