#include "archive/archive.h"

#include <algorithm>

#include "core/error.h"
#include "core/limits.h"

namespace hrrp {

const Variable* Archive::find(std::string_view name) const {
  const auto found = std::ranges::find(variables_, name, &Variable::name);
  return found == variables_.end() ? nullptr : &*found;
}

Array Archive::read_rows(const Variable& variable, size_t begin, size_t end) {
  return within(fmt::format("variable {}", variable.name), [&] {
    require(variable.kind != Kind::unreadable, "it is {}", variable.problem);
    const auto checked_load = [&](size_t first, size_t last) {
      const size_t values = element_count(variable.shape) / std::max<size_t>(variable.rows(), 1) * (last - first);
      require_memory(static_cast<double>(values) *
                     static_cast<double>(variable.kind == Kind::text ? sizeof(std::string) : sizeof(float)));
      return load(static_cast<size_t>(&variable - variables_.data()), first, last);
    };
    if (variable.streams || end - begin == variable.rows()) return checked_load(begin, end);
    if (cached_variable_ != &variable) {
      cached_ = checked_load(0, variable.rows());
      cached_variable_ = &variable;
    }
    return cached_.rows(begin, end);
  });
}

void MemoryArchive::add(std::string name, Array array) {
  declare({.name = std::move(name), .shape = array.shape, .kind = array.kind(), .streams = true});
  arrays_.push_back(std::move(array));
}

void MemoryArchive::add_unreadable(std::string name, std::string problem) {
  declare({.name = std::move(name), .kind = Kind::unreadable, .problem = std::move(problem)});
  arrays_.emplace_back();
}

}  // namespace hrrp
