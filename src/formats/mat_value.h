#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "archive/archive.h"

// What a MAT file holds, whatever its version, and how that becomes named arrays.

namespace hrrp {

/// One of: an array, the items of a cell, the fields of a struct, or something that cannot be read.
/// A field of a struct array is a cell, with an item for each element.
struct MatValue {
  static MatValue object(std::string_view object_class = "");
  static MatValue sparse();
  /// A char array of this shape, from its UTF-16 units in column-major order: one text a row, less its padding.
  static MatValue text(const Shape& shape, std::u16string_view units);

  std::optional<Array> array;
  std::vector<MatValue> items;
  std::vector<std::string> field_names;  ///< With these, the items are the fields.
  std::string problem;
  bool is_categorical = false;
};

class MatArchive : public Archive {
 public:
  void add(const std::string& name, MatValue value);
  /// Runs `work`, which adds one variable. If that fails, the variable is unreadable, and the file is still read.
  void try_to_add(const std::string& name, const std::function<void()>& work);
  /// Numbers that are read only when they are asked for.
  void add_later(Variable variable, std::function<Array()> read);

 private:
  Array load(size_t index, size_t begin, size_t end) override { return readers_[index](begin, end); }

  std::vector<std::function<Array(size_t, size_t)>> readers_;
};

}  // namespace hrrp
