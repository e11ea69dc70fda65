// The one data convention: dense row-major floats, one profile or feature a row.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "core/buffer.h"

namespace hrrp {

using std::size_t;

template <class T>
class BasicView {
 public:
  BasicView() = default;
  BasicView(T* data, size_t rows, size_t columns) : data_(data), rows_(rows), columns_(columns) {}
  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  BasicView(BasicView<Mutable> other) : BasicView(other.data(), other.rows(), other.columns()) {}

  T* data() const { return data_; }
  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  bool empty() const { return rows_ == 0; }
  std::span<T> values() const { return {data_, rows_ * columns_}; }
  std::span<T> operator[](size_t row) const { return {data_ + row * columns_, columns_}; }
  BasicView slice(size_t begin, size_t end) const { return {data_ + begin * columns_, end - begin, columns_}; }

 private:
  T* data_ = nullptr;
  size_t rows_ = 0;
  size_t columns_ = 0;
};

using View = BasicView<float>;
using ConstView = BasicView<const float>;

class Matrix {
 public:
  Matrix() = default;
  /// The values are unset.
  Matrix(size_t rows, size_t columns) : values_(rows * columns), rows_(rows), columns_(columns) {}
  Matrix(size_t rows, size_t columns, float value) : values_(rows * columns, value), rows_(rows), columns_(columns) {}
  Matrix(size_t rows, size_t columns, Buffer<float> values)
      : values_(std::move(values)), rows_(rows), columns_(columns) {}
  explicit Matrix(ConstView source) : Matrix(source.rows(), source.columns()) {
    std::ranges::copy(source.values(), data());
  }

  /// Allocates only to grow. Rows keep their values when `columns` is unchanged.
  void resize(size_t rows, size_t columns) {
    values_.resize(rows * columns);
    rows_ = rows;
    columns_ = columns;
  }

  void reserve(size_t values) { values_.reserve(values); }
  void append(ConstView more) {
    resize(rows_ + more.rows(), more.columns());
    std::ranges::copy(more.values(), values().last(more.values().size()).begin());
  }

  float* data() { return values_.data(); }
  const float* data() const { return values_.data(); }
  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  bool empty() const { return rows_ == 0; }
  std::span<float> values() { return values_; }
  std::span<const float> values() const { return values_; }
  std::span<float> operator[](size_t row) { return View(*this)[row]; }
  std::span<const float> operator[](size_t row) const { return ConstView(*this)[row]; }
  View slice(size_t begin, size_t end) { return View(*this).slice(begin, end); }
  ConstView slice(size_t begin, size_t end) const { return ConstView(*this).slice(begin, end); }
  operator View() { return {data(), rows_, columns_}; }
  operator ConstView() const { return {data(), rows_, columns_}; }
  bool operator==(const Matrix&) const = default;

 private:
  Buffer<float> values_;
  size_t rows_ = 0;
  size_t columns_ = 0;
};

/// The listed rows of `source`, in the listed order.
Matrix gather(ConstView source, std::span<const size_t> rows);

template <class T>
std::vector<T> gather(const std::vector<T>& source, std::span<const size_t> rows) {
  std::vector<T> result;
  result.reserve(rows.size());
  for (const size_t row : rows) result.push_back(source[row]);
  return result;
}

/// 0, 1, ..., count - 1.
std::vector<size_t> all_rows(size_t count);

/// `count` of `rows`, evenly spaced; all of them if there are no more than that.
std::vector<size_t> evenly_spaced(std::span<const size_t> rows, size_t count);

}  // namespace hrrp
