#include "formats/csv_writer.h"

#include <fmt/compile.h>

#include <cmath>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"
#include "formats/csv_dialect.h"

namespace hrrp {
namespace {

size_t width_of(const NamedArray& array) {
  return array.shape.size() < 2 ? 1 : element_count(std::span(array.shape).subspan(1));
}

template <class T>
void append(const T& value, char separator, std::string& text) {
  std::array<char, 64> digits{};
  if constexpr (std::is_same_v<T, std::string>) {
    text += csv_field(value, separator);
  } else if constexpr (std::is_arithmetic_v<T>) {
    text.append(digits.data(),
                fmt::format_to(digits.data(), FMT_COMPILE("{}"), std::isnan(value) ? std::abs(value) : value));
  } else {
    // In brackets, as NumPy writes it, so that a spreadsheet does not take -3+4j for a formula.
    text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("({}{:+}j)"), value.real(), value.imag()));
  }
  text += separator;
}

}  // namespace

std::string csv_header(std::span<const NamedArray> arrays, char separator) {
  std::string text;
  for (const NamedArray& array : arrays) {
    for (size_t i = 0; i < width_of(array); ++i) {
      const size_t cells = array.shape.empty() ? 1 : array.shape.back();
      const std::string channel = array.shape.size() > 2 ? std::to_string(i / cells) : "";
      append(width_of(array) == 1 ? array.name : fmt::format("{}{}_{}", array.name, channel, i % cells), separator,
             text);
    }
  }
  if (!text.empty()) text.back() = '\n';
  return text;
}

std::string csv_lines(std::span<const NamedArray> arrays, size_t begin, size_t end, char separator) {
  constexpr size_t kChunk = 256;
  std::vector<std::string> chunks(chunk_count(end - begin, kChunk));
  parallel_chunks(end - begin, kChunk, [&](size_t first, size_t last) {
    std::string& text = chunks[first / kChunk];
    for (size_t row = begin + first; row < begin + last; ++row) {
      for (const NamedArray& array : arrays) {
        const size_t width = width_of(array);
        std::visit(
            [&](auto values) {
              for (const auto& value : values.subspan(values.size() == 1 ? 0 : row * width, width))
                append(value, separator, text);
            },
            array.values);
      }
      text.back() = '\n';
    }
  });
  std::string text;
  for (const std::string& chunk : chunks) text += chunk;
  return text;
}

void write_csv(const Path& path, std::span<const NamedArray> arrays) {
  size_t rows = 1;
  size_t width = 0;
  for (const NamedArray& array : arrays) {
    if (rows == 1 && !array.shape.empty()) rows = array.shape[0];
    require(element_count(array.shape) == 1 || array.shape[0] == rows,
            "cannot write {}: {} is {}, and a table needs {} rows of each array; write .npz, .mat or .h5",
            path.string(), array.name, describe(array.shape), rows);
    width += width_of(array);
  }
  require(width > 0, "cannot write {}: there is nothing to write", path.string());
  const char separator = lower_case(path.extension().string()) == ".tsv" ? '\t' : ',';
  OutputFile file(path);
  file.append(csv_header(arrays, separator));
  const size_t step = chunk_count(size_t{1} << 20, width);
  for (size_t begin = 0; begin < rows; begin += step)
    file.append(csv_lines(arrays, begin, std::min(begin + step, rows), separator));
  file.commit();
}

}  // namespace hrrp
