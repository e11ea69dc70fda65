#include "config.h"

#include <toml++/toml.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include "core/error.h"
#include "core/table.h"
#include "core/text.h"

namespace hrrp::cli {
namespace {

// Keys are taken in any letter case, and with - or _ between their words.
std::string name_of(const toml::key& key) {
  std::string name = lower_case(key.str());
  std::ranges::replace(name, '-', '_');
  return name;
}

std::string text_of(const toml::node& value) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* whole = value.as_integer()) return std::to_string(whole->get());
  if (const auto* number = value.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* truth = value.as_boolean()) return truth->get() ? "true" : "false";
  fail("a value is text in quotes, a number, true or false, or an array of those");
}

// A switch also goes by its opposite, as on the command line: no_window = true.
const Option* option_for(std::span<const Option> options, std::string_view name) {
  const Option* option = find_option(options, name);
  if (option != nullptr) return option->is_positional() ? nullptr : option;
  option = name.starts_with("no_") ? find_option(options, name.substr(3)) : nullptr;
  return option != nullptr && std::holds_alternative<bool*>(option->member) ? option : nullptr;
}

void set_option(const Option& option, std::string_view name, const toml::node& value) {
  if (const toml::array* array = value.as_array()) {
    std::vector<std::string> items;
    for (const toml::node& item : *array) items.push_back(text_of(item));
    option.parse_items(items);
  } else {
    option.parse(text_of(value));
  }
  if (name != option.name) *std::get<bool*>(option.member) = !*std::get<bool*>(option.member);
}

// [simulate] is for every simulator, and [aircraft] is short for [simulate.aircraft].
bool covers(const std::string& heading, const ConfigSection& section) {
  return heading.empty() || section.name == heading || section.name.starts_with(heading + '.') ||
         section.name.ends_with('.' + heading);
}

void apply_table(const toml::table& table, const std::string& heading, std::span<const ConfigSection> sections,
                 const ConfigSection& chosen) {
  std::set<std::string> names;
  for (const auto& [key, value] : table) {
    const std::string name = name_of(key);
    const auto line = key.source().begin.line;
    if (value.is_table()) continue;
    require(names.insert(name).second, "line {} sets {} a second time", line, name);
    const auto has_it = [&](const ConfigSection& section) {
      return covers(heading, section) && option_for(section.options, name) != nullptr;
    };
    require(std::ranges::any_of(sections, has_it), "line {} sets {}, which is no option of {}", line, key.str(),
            heading.empty() ? "any command" : heading);
    const toml::node& given = value;
    if (has_it(chosen))
      within(fmt::format("line {}", line), [&] { set_option(*option_for(chosen.options, name), name, given); });
  }
  for (const auto& [key, value] : table) {
    if (!value.is_table()) continue;
    const std::string inner = (heading.empty() ? "" : heading + '.') + name_of(key);
    require(std::ranges::any_of(sections, [&](const ConfigSection& section) { return covers(inner, section); }),
            "line {} has the section [{}], which is no command; there are {}", key.source().begin.line, inner,
            fmt::join(names_in(sections), ", "));
    apply_table(*value.as_table(), inner, sections, chosen);
  }
}

toml::table read_toml(const std::filesystem::path& path) try {
  const std::ifstream file(path, std::ios::binary);
  require<FileError>(file.is_open() && !std::filesystem::is_directory(path), "it is no file that can be read");
  std::ostringstream text;
  text << file.rdbuf();
  return toml::parse(text.view());
} catch (const toml::parse_error& error) {
  fail("line {} is not TOML ({}). The file is UTF-8, and text stands in quotes, as in scale = \"db\"",
       error.source().begin.line, error.description());
}

}  // namespace

void apply_config(const std::filesystem::path& path, std::span<const ConfigSection> sections, size_t chosen) {
  within(path.string(), [&] { apply_table(read_toml(path), "", sections, sections[chosen]); });
}

}  // namespace hrrp::cli
