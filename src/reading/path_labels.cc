#include "reading/path_labels.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "data/labels.h"
#include "formats/pattern.h"

namespace hrrp {

namespace {

std::string without_last_number(const std::string& name) {
  return name.substr(0, name.find_last_not_of("0123456789-. ()") + 1);
}

// Outer folders such as day1 and day2, or train and test, name no classes.
void require_one_level(std::span<const Path> files, const std::set<std::string>& folders) {
  static const Pattern part("(?i)(train|test|val)[a-z]*");
  std::set<std::string> outer;
  std::set<std::string> words;
  for (const Path& file : files) {
    const std::string word = without_last_number(*outer.insert(folder_label(folder_of(file))).first);
    if (!part.matches_all_of(word)) words.insert(word);
  }
  require(words.size() < 2,
          "the classes could be the folders ({}) or those above them ({}); choose with --labels folder or --labels "
          "folder:2",
          listed({folders.begin(), folders.end()}, 4), listed({outer.begin(), outer.end()}, 4));
}

}  // namespace

Path folder_of(const Path& file) { return std::filesystem::absolute(file).lexically_normal().parent_path(); }

std::string folder_label(const Path& file) { return canonical_name(folder_of(file).filename().string()); }

std::string filename_label(const Path& file, const std::string& pattern) {
  const std::string stem = file.stem().string();
  if (pattern.empty()) return canonical_name(std::string_view(stem).substr(0, stem.find('_')));
  const std::string name = file.filename().string();
  const Pattern expression = within("--label-pattern", [&] { return Pattern(pattern); });
  std::optional<std::string_view> found = expression.find_in(stem);
  if (!found) found = expression.find_in(name);
  if (!found) fail("--label-pattern {} does not match the name {}", pattern, name);
  return canonical_name(*found);
}

std::string label_source_for(std::span<const Path> files) {
  std::set<std::string> folders;
  std::set<std::string> words;  // The names without the numbers that end them.
  std::map<std::string, std::set<std::string>> folders_of_name;
  for (const Path& file : files) {
    const std::string name = filename_label(file, "");
    folders_of_name[name].insert(*folders.insert(folder_label(file)).first);
    words.insert(without_last_number(name));
  }
  if (folders.size() < 2) {
    // Names such as 001 and 002 count files, but class1 and class2 name classes.
    const bool counts_files = folders_of_name.size() == files.size() && words.size() == 1 && files.size() > 20;
    return folders_of_name.size() < 2 || counts_files ? "" : "filename";
  }
  const bool names_cross_folders =
      std::ranges::any_of(folders_of_name, [](const auto& entry) { return entry.second.size() > 1; });
  if (words.size() < 2 || !names_cross_folders) {
    require_one_level(files, folders);
    return "folder";
  }
  fail(
      "the classes could be the folders ({}) or the files' names ({}); choose with --labels folder or --labels "
      "filename",
      listed({folders.begin(), folders.end()}, 4), listed({words.begin(), words.end()}, 4));
}

}  // namespace hrrp
