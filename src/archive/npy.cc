#include "archive/npy.h"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstring>
#include <limits>

#include "archive/npy_header.h"
#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"

namespace hrrp {
namespace {

static_assert(std::endian::native == std::endian::little);

float from_half(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 0x1f;
  const int fraction = bits & 0x3ff;
  float size = std::ldexp(static_cast<float>(exponent == 0 ? 2 * fraction : 0x400 + fraction), exponent - 25);
  if (exponent == 0x1f) size = fraction == 0 ? std::numeric_limits<float>::infinity() : std::nanf("");
  return (bits >> 15) != 0 ? -size : size;
}

// As ISO 8601, to the array's own unit. Dates of other units, or beyond the year 9999, stay numbers.
std::string date_text(std::int64_t ticks, std::string_view unit) {
  using namespace std::chrono;
  constexpr std::int64_t kDay = 86'400;
  constexpr std::array<std::pair<std::string_view, std::int64_t>, 7> kTicksADay{{{"D", 1},
                                                                                 {"h", 24},
                                                                                 {"m", 24 * 60},
                                                                                 {"s", kDay},
                                                                                 {"ms", kDay * 1000},
                                                                                 {"us", kDay * 1'000'000},
                                                                                 {"ns", kDay * 1'000'000'000}}};
  constexpr std::int64_t kMostDays = 2'900'000;
  if (ticks == std::numeric_limits<std::int64_t>::min()) return "";  // Not a time.
  const auto* found = std::ranges::find(kTicksADay, unit, &std::pair<std::string_view, std::int64_t>::first);
  if (found == kTicksADay.end() || ticks < 0 || ticks / found->second > kMostDays) return std::to_string(ticks);
  const std::int64_t a_day = found->second;
  const year_month_day date{sys_days(days(ticks / a_day))};
  std::string text = fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                                 static_cast<unsigned>(date.day()));
  const std::int64_t a_second = std::max<std::int64_t>(a_day / kDay, 1);
  const std::int64_t second = ticks % a_day / a_second * std::max<std::int64_t>(kDay / a_day, 1);
  if (a_day > 1) text += fmt::format("T{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60);
  if (ticks % a_second != 0) text += '.' + std::to_string(a_second + ticks % a_second).substr(1);
  return text;
}

// One .npy file or entry.
class NpyArray {
 public:
  explicit NpyArray(std::unique_ptr<ByteSource> bytes) : bytes_(std::move(bytes)) {
    const std::string magic = bytes_->read_text(0, std::min<size_t>(8, bytes_->size()));
    require(magic.size() == 8 && magic.starts_with("\x93NUMPY"), "it is not in NumPy's .npy format");
    require(magic[6] >= 1 && magic[6] <= 3, "it has .npy version {}; versions 1 to 3 are read", int{magic[6]});
    std::uint32_t length = 0;
    const size_t length_size = magic[6] == 1 ? 2 : 4;
    bytes_->read(magic.size(), std::as_writable_bytes(std::span(&length, 1)).first(length_size));
    require(length <= 1U << 20, "its .npy header declares a length of {} bytes", length);
    header_ = parse_npy_header(bytes_->read_text(magic.size() + length_size, length));
    start_ = magic.size() + length_size + length;
    bytes_->require_bytes(start_, element_count(Shape{element_count(header_.shape), header_.item_size}));
  }

  Variable variable(std::string name) const {
    Variable variable{.name = std::move(name), .shape = header_.shape, .kind = header_.kind()};
    variable.streams = !header_.column_major && !header_.shape.empty();
    if (variable.kind == Kind::unreadable) {
      variable.shape.clear();
      variable.problem = header_.type == 'O' ? "an array of Python objects; save it with .astype(str) or .astype(float)"
                                             : "of a NumPy type that holds neither plain numbers nor text";
    }
    return variable;
  }

  Array read(size_t begin, size_t end) {
    Shape shape = header_.shape;
    size_t first = 0;
    if (!shape.empty()) {
      shape[0] = begin;
      first = element_count(shape);
      shape[0] = end - begin;
    }
    Array array{shape, values(first, element_count(shape))};
    return header_.column_major ? Array::from_column_major(std::move(array)) : std::move(array);
  }

 private:
  // `count` items from item `first`, as units of type T in this machine's byte order.
  template <class T>
  Buffer<T> stored(size_t first, size_t count) {
    require_memory(static_cast<double>(count * header_.item_size));
    Buffer<T> units(count * header_.item_size / sizeof(T));
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(units));
    bytes_->read(start_ + first * header_.item_size, bytes);
    const size_t word = header_.type == 'c' ? sizeof(T) / 2 : sizeof(T);
    for (size_t at = 0; header_.big_endian && at < bytes.size(); at += word) {
      std::ranges::reverse(bytes.subspan(at, word));
    }
    return units;
  }

  template <class Signed>
  Buffer<std::int64_t> integers(size_t first, size_t count) {
    const auto widened = [](const auto& narrow) { return Buffer<std::int64_t>(narrow.begin(), narrow.end()); };
    return header_.type == 'i' ? widened(stored<Signed>(first, count))
                               : widened(stored<std::make_unsigned_t<Signed>>(first, count));
  }

  template <class Letter>
  std::vector<std::string> texts(size_t first, size_t count) {
    const Buffer<Letter> letters = stored<Letter>(first, count);
    const size_t width = header_.item_size / sizeof(Letter);
    std::vector<std::string> result(count);
    std::basic_string_view<Letter> previous;
    for (size_t i = 0; i < count; ++i) {
      std::basic_string_view<Letter> text(&letters[i * width], width);
      text = text.substr(0, text.find(Letter{0}));
      if constexpr (sizeof(Letter) == 1) {
        result[i] = text;
      } else {
        result[i] = i > 0 && text == previous ? result[i - 1] : to_utf8(text);
      }
      previous = text;
    }
    return result;
  }

  Array::Values values(size_t first, size_t count) {
    const size_t size = header_.item_size;
    if (header_.type == 'S') return texts<char>(first, count);
    if (header_.type == 'U') return texts<char32_t>(first, count);
    if (header_.type == 'M') {
      std::vector<std::string> dates;
      for (const std::int64_t ticks : stored<std::int64_t>(first, count))
        dates.push_back(date_text(ticks, header_.time_unit));
      return dates;
    }
    if (header_.type == 'u' && size == 8) return from_unsigned(stored<std::uint64_t>(first, count));
    if (header_.type == 'c' && size == 8) return stored<Complex>(first, count);
    if (header_.type == 'c') return stored<std::complex<double>>(first, count);
    if (header_.type == 'f' && size == 4) return stored<float>(first, count);
    if (header_.type == 'f' && size == 8) return stored<double>(first, count);
    if (header_.type == 'f') {
      Buffer<float> widened(count);
      std::ranges::transform(stored<std::uint16_t>(first, count), widened.begin(), from_half);
      return widened;
    }
    if (size == 1) return integers<std::int8_t>(first, count);
    if (size == 2) return integers<std::int16_t>(first, count);
    if (size == 4) return integers<std::int32_t>(first, count);
    return integers<std::int64_t>(first, count);
  }

  std::unique_ptr<ByteSource> bytes_;
  NpyHeader header_;
  size_t start_ = 0;
};

class NpyArchive final : public Archive {
 public:
  void add(std::string name, std::unique_ptr<ByteSource> bytes) {
    NpyArray array(std::move(bytes));
    declare(array.variable(std::move(name)));
    arrays_.push_back(std::make_unique<NpyArray>(std::move(array)));
  }

  void add_damaged(std::string name, std::string_view cause) {
    declare(unreadable(std::move(name), fmt::format("not readable: {}", cause)));
    arrays_.emplace_back();
  }

 private:
  Array load(size_t index, size_t begin, size_t end) override { return arrays_[index]->read(begin, end); }

  std::vector<std::unique_ptr<NpyArray>> arrays_;
};

template <class Number>
void encode(std::span<const Number> values, const Shape& shape, ZipEntry& entry) {
  const char real_type = std::is_integral_v<Number> ? 'i' : 'f';
  entry.head = format_npy_header(
      {.type = std::is_arithmetic_v<Number> ? real_type : 'c', .item_size = sizeof(Number), .shape = shape});
  entry.body = std::as_bytes(values);
}

void encode(std::span<const std::string> values, const Shape& shape, ZipEntry& entry) {
  std::vector<std::u32string> wide;
  size_t width = 1;
  for (const std::string& text : values) width = std::max(width, wide.emplace_back(to_utf32(text)).size());
  entry.head = format_npy_header({.type = 'U', .item_size = 4 * width, .shape = shape});
  for (std::u32string& text : wide) {
    text.resize(width);
    entry.head.append(reinterpret_cast<const char*>(text.data()), 4 * width);
  }
}

}  // namespace

std::unique_ptr<Archive> open_npy(std::unique_ptr<ByteSource> bytes, std::string name) {
  auto archive = std::make_unique<NpyArchive>();
  archive->add(std::move(name), std::move(bytes));
  return archive;
}

std::unique_ptr<Archive> open_npz(const ZipReader& zip) {
  auto archive = std::make_unique<NpyArchive>();
  for (const std::string& entry : zip.names()) {
    if (!entry.ends_with(".npy")) continue;
    const std::string name = entry.substr(0, entry.size() - 4);
    try {
      archive->add(name, zip.open(entry));
    } catch (const Error& error) {
      archive->add_damaged(name, error.what());
    }
  }
  return archive;
}

ZipEntry npy_entry(const NamedArray& array) {
  ZipEntry entry{.name = array.name + ".npy"};
  std::visit([&](auto values) { encode(values, array.shape, entry); }, array.values);
  return entry;
}

void write_npy(const Path& path, const NamedArray& array) {
  const ZipEntry entry = npy_entry(array);
  OutputFile file(path);
  file.append(entry.head);
  file.append({reinterpret_cast<const char*>(entry.body.data()), entry.body.size()});
  file.commit();
}

void write_npz(const Path& path, std::span<const NamedArray> arrays) {
  std::vector<ZipEntry> entries;
  for (const NamedArray& array : arrays) entries.push_back(npy_entry(array));
  write_zip(path, entries);
}

}  // namespace hrrp
