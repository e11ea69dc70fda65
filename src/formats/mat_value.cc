#include "formats/mat_value.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace hrrp {
namespace {

// One row for each item, if all are one text (or empty), or all are vectors of one length and type.
std::optional<Array> stacked(const std::vector<MatValue>& items) {
  const bool has_text =
      std::ranges::any_of(items, [](const MatValue& item) { return item.array && item.array->kind() == Kind::text; });
  const Array no_text{{1}, std::vector<std::string>(1)};
  std::optional<Array> result;
  size_t width = 0;
  for (const MatValue& item : items) {
    if (!item.array) return std::nullopt;
    const Array& part = has_text && element_count(item.array->shape) == 0 ? no_text : *item.array;
    if (std::ranges::count_if(part.shape, [](size_t size) { return size > 1; }) > 1) return std::nullopt;
    if (!result) {
      width = element_count(part.shape);
      result = {width == 1 ? Shape{items.size()} : Shape{items.size(), width}, part.values};
      continue;
    }
    if (part.values.index() != result->values.index() || element_count(part.shape) != width) return std::nullopt;
    std::visit([&]<class Held>(Held& all) { std::ranges::copy(std::get<Held>(part.values), std::back_inserter(all)); },
               result->values);
  }
  return result;
}

}  // namespace

MatValue MatValue::object(std::string_view object_class) {
  return {.problem =
              "a MATLAB object such as a string, categorical or table, which only MATLAB can read; save labels with "
              "cellstr, and numbers with table2array",
          .is_categorical = object_class == "categorical"};
}

MatValue MatValue::sparse() { return {.problem = "a sparse matrix; save it with full"}; }

MatValue MatValue::text(const Shape& shape, std::u16string_view units) try {
  std::vector<std::string> texts(
      std::clamp<size_t>(shape.empty() ? 1 : shape[0], 1, std::max<size_t>(units.size(), 1)));
  for (size_t row = 0; row < texts.size(); ++row) {
    std::u16string line;
    for (size_t i = row; i < units.size(); i += texts.size()) line += units[i];
    line.erase(line.find_last_not_of(std::u16string_view(u" \0", 2)) + 1);
    texts[row] = to_utf8(line);
  }
  return {Array{{texts.size()}, texts}};
} catch (const Error&) {
  return {.problem = "text that is not valid Unicode"};
}

void MatArchive::try_to_add(const std::string& name, const std::function<void()>& work) try {
  work();
} catch (const Error& error) {
  add(name, {.problem = fmt::format("not readable: {}", error.what())});
}

void MatArchive::add(const std::string& name, MatValue value) {
  if (!value.problem.empty()) {
    return add_later(
        {.name = name, .kind = Kind::unreadable, .problem = value.problem, .is_categorical = value.is_categorical}, {});
  }
  if (!value.array && value.field_names.empty()) {
    if (value.items.size() == 1) return add(name, std::move(value.items[0]));
    value.array = value.items.empty() ? Array{{0}, Buffer<float>()} : stacked(value.items);
  }
  if (value.array) {
    declare({.name = name,
             .shape = value.array->shape,
             .kind = value.array->kind(),
             .streams = true,
             .is_part = name.find('{') != std::string::npos});
    readers_.emplace_back(
        [array = std::move(*value.array)](size_t begin, size_t end) { return array.rows(begin, end); });
    return;
  }
  for (size_t i = 0; i < value.items.size(); ++i) {
    add(value.field_names.empty() ? fmt::format("{}{{{}}}", name, i + 1) : name + '.' + value.field_names[i],
        std::move(value.items[i]));
  }
}

void MatArchive::add_later(Variable variable, std::function<Array()> read) {
  declare(std::move(variable));
  readers_.emplace_back([whole = std::move(read)](size_t, size_t) { return whole(); });
}

}  // namespace hrrp
