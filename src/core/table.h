// Losses, scores, recipes and formats are each listed in a table of entries that have a `name`.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace hrrp {

template <class Table>
std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  names.reserve(std::size(table));
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

template <class Table>
const auto& find_named(const Table& table, std::string_view name, std::string_view what) {
  for (const auto& entry : table) {
    if (entry.name == name) return entry;
  }
  fail("there is no {} named \"{}\"; choose from {}", what, name, fmt::join(names_in(table), ", "));
}

}  // namespace hrrp
