#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "archive/array.h"

namespace hrrp {

struct Variable {
  std::string name;
  Shape shape;
  Kind kind = Kind::real;
  std::string problem;  ///< For an unreadable variable: what it is, and what to do. It has a shape if it holds numbers.
  bool streams = false;  ///< Whether rows are stored one after another, so that a piece costs only its own memory.
  bool is_table_column = false;  ///< Whether the format itself says that it has one value for each row.

  bool is_first_column = false;
  bool is_last_column = false;
  bool may_be_transposed = false;     ///< Whether a table's header suggests that each column is a profile.
  bool is_part = false;               ///< One of several arrays whose names say nothing of their classes.
  bool is_link = false;               ///< A second name of another variable.
  bool is_categorical = false;        ///< Of a type that is made for labels.
  bool has_profiles_in_rows = false;  ///< Whether the format itself says so.
  std::string unit;                   ///< Text that may state it, such as "Frequency (GHz)".

  size_t rows() const { return shape.empty() ? 1 : shape[0]; }
};

/// A variable that cannot be read, which is an error only for one who needs it.
Variable unreadable(std::string name, std::string problem, Shape shape = {});

/// A file of named arrays, whatever its format.
class Archive {
 public:
  virtual ~Archive() = default;

  const std::vector<Variable>& variables() const { return variables_; }
  /// Null if there is none of that name.
  const Variable* find(std::string_view name) const;

  /// Whether the format itself says that its values are frequency sweeps.
  virtual bool holds_sweeps() const { return false; }
  /// The labels in the first, second or last column of a matrix, where the format has them as text.
  virtual std::optional<Array> column_as_text(const Variable& /*matrix*/, size_t /*column*/, size_t /*begin*/,
                                              size_t /*end*/) {
    return std::nullopt;
  }

  Array read(const Variable& variable) { return read_rows(variable, 0, variable.rows()); }
  /// Rows `begin` to `end` of the first axis. Reading in rising order is fastest.
  Array read_rows(const Variable& variable, size_t begin, size_t end);

 protected:
  void declare(Variable variable);
  /// Reads from the variable declared at `index`; only one that streams is asked for less than all its rows.
  virtual Array load(size_t index, size_t begin, size_t end) = 0;

 private:
  std::vector<Variable> variables_;
  std::map<std::string, size_t, std::less<>> places_;
  // The last variable that had to be read whole to give a piece.
  const Variable* cached_variable_ = nullptr;
  Array cached_;
};

/// Arrays that are already in memory.
class MemoryArchive : public Archive {
 public:
  void add(std::string name, Array array) { add_as(Variable{.name = std::move(name)}, std::move(array)); }
  /// The shape and the kind are the array's.
  void add_as(Variable variable, Array array);

 private:
  Array load(size_t index, size_t begin, size_t end) override { return arrays_[index].rows(begin, end); }

  std::vector<Array> arrays_;
};

}  // namespace hrrp
