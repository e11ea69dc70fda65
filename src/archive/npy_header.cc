#include "archive/npy_header.h"

#include <charconv>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"

namespace hrrp {
namespace {

// The text from the start of the key's value to the end of the dictionary.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
  // The name of a record's field may hold the key too, but no colon follows that.
  for (size_t at = dictionary.find(key); at != std::string_view::npos; at = dictionary.find(key, at + 1)) {
    const std::string_view rest = trim(dictionary.substr(std::min(at + key.size() + 1, dictionary.size())));
    if (!rest.starts_with(':')) continue;
    require(rest.size() > 1, "the .npy header ends at {}", key);
    return trim(rest.substr(1));
  }
  fail("the .npy header has no {}", key);
}

size_t parse_size(std::string_view text) {
  if (text.ends_with('L')) text.remove_suffix(1);  // Python 2 marked long integers so.
  size_t size = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
  require(error == std::errc() && end == text.data() + text.size(), "the .npy header has {:?} for a size", text);
  return size;
}

void parse_type(std::string_view value, NpyHeader& header) {
  if (value.front() == '[') {
    header.type = 'V';
    return;
  }
  const size_t close = value.find(value.front(), 1);
  require(close != std::string_view::npos && close >= 3, "the .npy header has a damaged type");
  header.big_endian = value[1] == '>';
  header.type = value[2];
  if ((header.type == 'M' || header.type == 'm') && close > 6 && value.substr(3, 2) == "8[") {
    header.item_size = sizeof(std::int64_t);
    header.time_unit = value.substr(5, close - 6);
  }
  if (std::string_view("biufcSU").find(header.type) == std::string_view::npos) return;
  header.item_size = element_count(Shape{parse_size(value.substr(3, close - 3)), header.type == 'U' ? 4U : 1U});
}

Shape parse_shape(std::string_view value) {
  const size_t close = value.find(')');
  require(value.front() == '(' && close != std::string_view::npos, "the .npy header has a damaged shape");
  Shape shape;
  for (const std::string_view size : split(value.substr(1, close - 1), ',')) {
    if (!trim(size).empty()) shape.push_back(parse_size(trim(size)));
  }
  require(shape.size() <= kMaxDimensions, "it has {} dimensions; the limit is {}", shape.size(), kMaxDimensions);
  return shape;
}

}  // namespace

Kind NpyHeader::kind() const {
  const bool word = item_size == 2 || item_size == 4 || item_size == 8;
  if ((type == 'f' || type == 'm') && word) return Kind::real;
  if (type == 'M' && word) return Kind::text;
  if ((type == 'b' || type == 'i' || type == 'u') && (word || item_size == 1)) return Kind::real;
  if (type == 'c' && (item_size == 8 || item_size == 16)) return Kind::complex;
  return (type == 'S' || type == 'U') && item_size > 0 ? Kind::text : Kind::unreadable;
}

NpyHeader parse_npy_header(std::string_view dictionary) {
  NpyHeader header;
  parse_type(value_of(dictionary, "descr"), header);
  const std::string_view order = value_of(dictionary, "fortran_order");
  header.column_major = order.starts_with("True");
  require(header.column_major || order.starts_with("False"), "the .npy header has a damaged order");
  header.shape = parse_shape(value_of(dictionary, "shape"));
  return header;
}

std::string format_npy_header(const NpyHeader& header) {
  std::string dictionary =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': {}, 'shape': ({}{}), }}", header.big_endian ? '>' : '<',
                  header.type, header.item_size / (header.type == 'U' ? 4 : 1), header.column_major ? "True" : "False",
                  fmt::join(header.shape, ", "), header.shape.size() == 1 ? "," : "");
  constexpr size_t kPreamble = 10;
  constexpr size_t kAlignment = 64;
  dictionary.append(kAlignment - 1 - (kPreamble + dictionary.size()) % kAlignment, ' ') += '\n';
  return fmt::format("\x93NUMPY\x01{}{}{}{}", '\0', static_cast<char>(dictionary.size() & 0xff),
                     static_cast<char>(dictionary.size() >> 8), dictionary);
}

}  // namespace hrrp
