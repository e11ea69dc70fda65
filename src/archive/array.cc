#include "archive/array.h"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "core/error.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "core/text.h"

namespace hrrp {
namespace {

template <class Container>
using ElementOf = typename std::decay_t<Container>::value_type;

template <class T>
using Owned = std::conditional_t<std::is_same_v<T, std::string>, std::vector<T>, Buffer<T>>;

template <class T>
bool is_infinite(T value) {
  return std::isinf(std::real(value)) || std::isinf(std::imag(value));
}

template <class From, class To>
void require_no_overflow(std::span<const From> source, std::span<const To> target) {
  for (size_t i = 0; i < source.size(); ++i) {
    if (is_infinite(target[i]) && !is_infinite(source[i]))
      fail("it holds a value of {:g}, which is too large for single precision", std::abs(source[i]));
  }
}

template <class Target>
Target convert(const Array::Values& values) {
  using To = ElementOf<Target>;
  return std::visit(
      [](const auto& source) -> Target {
        using From = ElementOf<decltype(source)>;
        if constexpr (std::is_same_v<From, std::string>) {
          fail("it holds text, and numbers were expected");
        } else if constexpr (std::is_arithmetic_v<To> && !std::is_arithmetic_v<From>) {
          fail("it holds complex numbers, and real ones were expected");
        } else {
          using Step = std::conditional_t<std::is_arithmetic_v<From> && !std::is_arithmetic_v<To>, float, To>;
          Target target(source.size());
          std::ranges::transform(source, target.begin(), [](From value) { return To(static_cast<Step>(value)); });
          if constexpr (sizeof(decltype(std::abs(To()))) < sizeof(decltype(std::abs(From()))) &&
                        !std::is_integral_v<From>) {
            require_no_overflow<From, To>(source, target);
          }
          return target;
        }
      },
      values);
}

// Where each index of the given axes lies in the source, in row-major order of those axes.
std::vector<size_t> offsets_of(std::span<const size_t> sizes, std::span<const size_t> strides) {
  std::vector<size_t> offsets{0};
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    std::vector<size_t> longer;
    longer.reserve(offsets.size() * sizes[axis]);
    for (const size_t offset : offsets) {
      for (size_t i = 0; i < sizes[axis]; ++i) longer.push_back(offset + i * strides[axis]);
    }
    offsets = std::move(longer);
  }
  return offsets;
}

}  // namespace

size_t element_count(std::span<const size_t> shape) {
  size_t count = 1;
  for (const size_t size : shape) {
    require(!__builtin_mul_overflow(count, size, &count), "it declares an impossible size, {}",
            fmt::join(shape, " x "));
  }
  return count;
}

std::string describe(const Shape& shape) {
  return shape.empty() ? "one value" : fmt::format("{}", fmt::join(shape, " x "));
}

void require_plausible_size(const Shape& shape, size_t item_bytes, size_t file_bytes) {
  require(shape.size() <= kMaxDimensions, "it has {} dimensions; the limit is {}", shape.size(), kMaxDimensions);
  require(static_cast<double>(element_count(shape)) * static_cast<double>(item_bytes) <=
              kMaxCompression * static_cast<double>(file_bytes),
          "it declares {} values, which a file of {} cannot hold", describe(shape), counted(file_bytes, "byte"));
}

Array::Values from_unsigned(std::span<const std::uint64_t> numbers) {
  if (std::ranges::all_of(numbers, std::in_range<std::int64_t, std::uint64_t>))
    return Buffer<std::int64_t>(numbers.begin(), numbers.end());
  std::vector<std::string> digits;
  for (const std::uint64_t number : numbers) digits.push_back(std::to_string(number));
  return digits;
}

Kind Array::kind() const {
  return std::visit(
      [](const auto& held) {
        using Element = ElementOf<decltype(held)>;
        if (std::is_same_v<Element, std::string>) return Kind::text;
        return std::is_arithmetic_v<Element> ? Kind::real : Kind::complex;
      },
      values);
}

Array Array::rows(size_t begin, size_t end) const {
  if (shape.empty()) return *this;
  const size_t width = element_count(std::span(shape).subspan(1));
  Array part{shape, {}};
  part.shape[0] = end - begin;
  std::visit(
      [&](const auto& held) {
        part.values = std::decay_t<decltype(held)>(held.data() + begin * width, held.data() + end * width);
      },
      values);
  return part;
}

Array permuted(const NamedArray& array, std::span<const size_t> order) {
  const Shape& shape = array.shape;
  Array result{gather(shape, order), {}};
  if (shape.size() < 2 || element_count(shape) == 0) return {result.shape, copy_of(array).values};
  Shape strides;
  for (const size_t axis : order) strides.push_back(element_count(std::span(shape).subspan(axis + 1)));
  const std::vector<size_t> within_row = offsets_of(std::span(result.shape).subspan(1), std::span(strides).subspan(1));
  std::visit(
      [&]<class T>(std::span<const T> source) {
        Owned<T> target(source.size());
        // Tiles of 64 rows by 8 values use each cache line whole, on both sides.
        parallel_chunks(result.shape[0], 64, [&](size_t begin, size_t end) {
          for (size_t first = 0; first < within_row.size(); first += 8) {
            const size_t last = std::min(first + 8, within_row.size());
            for (size_t row = begin; row < end; ++row) {
              for (size_t i = first; i < last; ++i) {
                target[row * within_row.size() + i] = source[row * strides[0] + within_row[i]];
              }
            }
          }
        });
        result.values = std::move(target);
      },
      array.values);
  return result;
}

Array from_column_major(NamedArray array) {
  std::ranges::reverse(array.shape);
  std::vector<size_t> order = all_rows(array.shape.size());
  std::ranges::reverse(order);
  return permuted(array, order);
}

Array Array::permuted(std::span<const size_t> order) const { return hrrp::permuted(named("", *this), order); }

Array Array::from_column_major(Array array) {
  if (std::ranges::count_if(array.shape, [](size_t size) { return size > 1; }) < 2) return array;
  return hrrp::from_column_major(named("", array));
}

Buffer<float> Array::floats() && {
  auto* same = std::get_if<Buffer<float>>(&values);
  return same != nullptr ? std::move(*same) : convert<Buffer<float>>(values);
}

std::vector<double> Array::doubles() const { return convert<std::vector<double>>(values); }

Buffer<Complex> Array::complexes() && {
  auto* same = std::get_if<Buffer<Complex>>(&values);
  return same != nullptr ? std::move(*same) : convert<Buffer<Complex>>(values);
}

Array copy_of(const NamedArray& array) {
  const auto copy = []<class T>(std::span<const T> values) -> Array::Values {
    return Owned<T>(values.begin(), values.end());
  };
  return {array.shape, std::visit(copy, array.values)};
}

NamedArray named(std::string name, ConstView matrix) {
  return {std::move(name), {matrix.rows(), matrix.columns()}, matrix.values()};
}

NamedArray named(std::string name, const Array& array) {
  return {std::move(name), array.shape,
          std::visit([](const auto& held) -> NamedArray::Values { return std::span(held); }, array.values)};
}

}  // namespace hrrp
