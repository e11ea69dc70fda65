#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "archive/array.h"

namespace hrrp {

inline constexpr std::string_view kUnknownLabel = "unknown";
inline constexpr std::string_view kInvalidLabel = "invalid";

/// A name keeps its spelling, so "007" and "7" differ, as do "1.1" and "1.10". But it has no surrounding blanks, and
/// the ways that programs print one number are alike: "1", "1.0", "1.000e+00". Empty for a missing value.
std::string canonical_name(std::string_view given);
std::string canonical_name(double number);
std::vector<std::string> canonical_names(const Array& values);

/// A name, or none, for each row: its class or its recording. Names are numbered as they first appear.
class Labels {
 public:
  static constexpr size_t kMissing = static_cast<size_t>(-1);

  Labels() = default;
  explicit Labels(const std::vector<std::string>& names);

  /// `name` is canonical; an empty one is missing.
  void push_back(const std::string& name);
  void append(const Labels& other);
  /// Names that are left without a row are dropped.
  Labels select(std::span<const size_t> rows) const;

  size_t size() const { return codes_.size(); }
  /// Whether any row has a name.
  bool any() const { return !names_.empty(); }
  const std::vector<std::string>& names() const { return names_; }
  const std::vector<size_t>& codes() const { return codes_; }
  const std::string& name_at(size_t row) const;
  size_t code_of(std::string_view name) const;
  /// The rows of each name, in order.
  std::vector<std::vector<size_t>> rows_by_code() const;

 private:
  std::vector<std::string> names_;
  std::vector<size_t> codes_;
  std::map<std::string, size_t, std::less<>> lookup_;
};

/// The rows that have each code below `count`.
std::vector<std::vector<size_t>> rows_by_code(std::span<const size_t> codes, size_t count);

/// One number or text for each row, such as aspect or SNR.
class Column {
 public:
  Column() = default;
  Column(size_t rows, double value) : numbers_(rows, value) {}
  /// Text that is all numbers becomes numbers, unless they would lose what tells them apart. Throws unless it is UTF-8.
  explicit Column(const Array& values);

  size_t size() const { return is_text() ? texts_.size() : numbers_.size(); }
  bool is_text() const { return !texts_.empty(); }
  /// Canonical.
  std::string text(size_t row) const { return is_text() ? texts_[row] : canonical_name(numbers_[row]); }
  /// NaN where it is missing or no number.
  double number(size_t row) const;

  void append(const Column& other);
  Column select(std::span<const size_t> rows) const;
  /// Refers to this column's values.
  NamedArray named_array(std::string name) const;

 private:
  std::vector<double> numbers_;
  std::vector<std::string> texts_;
};

}  // namespace hrrp
