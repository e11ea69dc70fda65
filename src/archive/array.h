#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/matrix.h"

namespace hrrp {

using Shape = std::vector<size_t>;
using Complex = std::complex<float>;

/// Throws if the product overflows.
size_t element_count(std::span<const size_t> shape);
/// "49317 x 256".
std::string describe(const Shape& shape);

/// Refuses a declared shape that a file of this size could not hold, however well compressed.
void require_plausible_size(const Shape& shape, size_t item_bytes, size_t file_bytes);

enum class Kind : std::uint8_t { real, complex, text, unreadable };

/// Values of any shape, in row-major order whatever the file's own order.
struct Array {
  using Values = std::variant<Buffer<float>, Buffer<double>, Buffer<std::int64_t>, Buffer<Complex>,
                              Buffer<std::complex<double>>, std::vector<std::string>>;
  Shape shape;
  Values values;

  Kind kind() const;
  /// Rows `begin` to `end` of the first axis.
  Array rows(size_t begin, size_t end) const;
  /// Axis i of the result is axis `order[i]` of this array.
  Array permuted(std::span<const size_t> order) const;
  /// Turns column-major values, whose `shape` is already right, into row-major ones.
  static Array from_column_major(Array array);

  /// These throw unless the values are real numbers; complex numbers also suit the last.
  Buffer<float> floats() &&;
  std::vector<double> doubles() const;
  Buffer<Complex> complexes() &&;
};

/// As signed numbers, or as their digits if one is too large for that, so that serial numbers stay apart.
Array::Values from_unsigned(std::span<const std::uint64_t> numbers);

/// An array to be written, which does not own its values.
struct NamedArray {
  using Values =
      std::variant<std::span<const float>, std::span<const double>, std::span<const std::int64_t>,
                   std::span<const Complex>, std::span<const std::complex<double>>, std::span<const std::string>>;
  std::string name;
  Shape shape;
  Values values;
};

Array copy_of(const NamedArray& array);
/// As the members of `Array`, for values that lie elsewhere.
Array permuted(const NamedArray& array, std::span<const size_t> order);
Array from_column_major(NamedArray array);

NamedArray named(std::string name, ConstView matrix);
NamedArray named(std::string name, const Array& array);

template <class T, class Allocator>
NamedArray named(std::string name, const std::vector<T, Allocator>& values) {
  return {std::move(name), {values.size()}, std::span<const T>(values)};
}

}  // namespace hrrp
