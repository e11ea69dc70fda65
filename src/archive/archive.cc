#include "archive/archive.h"

#include <algorithm>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"

namespace hrrp {

Variable unreadable(std::string name, std::string problem, Shape shape) {
  return {std::move(name), std::move(shape), Kind::unreadable, std::move(problem)};
}

void Archive::declare(Variable variable) {
  variable.name = escaped_unless_utf8(variable.name);
  places_.try_emplace(variable.name, variables_.size());
  variables_.push_back(std::move(variable));
}

const Variable* Archive::find(std::string_view name) const {
  const auto found = places_.find(name);
  return found == places_.end() ? nullptr : &variables_[found->second];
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

void MemoryArchive::add_as(Variable variable, Array array) {
  variable.shape = array.shape;
  variable.kind = array.kind();
  variable.streams = true;
  declare(std::move(variable));
  arrays_.push_back(std::move(array));
}

}  // namespace hrrp
