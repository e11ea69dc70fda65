#include "core/text.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <span>

#include "core/error.h"

namespace hrrp {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Removes the leading run of digits from `text`, and returns it without its leading zeros.
std::string_view take_digits(std::string_view& text) {
  std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  return digits;
}

// std::filesystem::path holds the standard library's one Unicode converter that is not deprecated.
template <class To, class From>
std::basic_string<To> recode(std::basic_string_view<From> text) try {
  using Unit = std::conditional_t<std::is_same_v<From, char>, char8_t, From>;
  return std::filesystem::path(std::basic_string<Unit>(text.begin(), text.end())).template string<To>();
} catch (const std::filesystem::filesystem_error&) {
  if constexpr (std::is_same_v<From, char>)
    fail("the text {:?} is not UTF-8; save the file as UTF-8", text.substr(0, 60));
  fail("some text is not valid Unicode");
}

}  // namespace

std::string to_utf8(std::u32string_view text) { return recode<char>(text); }
std::string to_utf8(std::u16string_view text) { return recode<char>(text); }
std::u32string to_utf32(std::string_view text) { return recode<char32_t>(text); }
std::u16string to_utf16(std::string_view text) { return recode<char16_t>(text); }

void require_utf8(std::string_view text) {
  if (std::ranges::any_of(text, [](char letter) { return (letter & 0x80) != 0; })) to_utf32(text);
}

std::string escaped_unless_utf8(std::string_view text) try {
  require_utf8(text);
  return std::string(text);
} catch (const Error&) {
  std::string escaped;
  for (const char letter : text)
    escaped += (letter & 0x80) == 0 ? std::string(1, letter) : fmt::format("\\x{:02x}", letter & 0xff);
  return escaped;
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

std::string_view trim(std::string_view text) {
  const auto blank = [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    parts.push_back(text.substr(0, end));
  }
  parts.push_back(text);
  return parts;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

bool natural_less(std::string_view left, std::string_view right) {
  std::string_view a = left;
  std::string_view b = right;
  while (!a.empty() && !b.empty()) {
    if (is_digit(a.front()) && is_digit(b.front())) {
      const std::string_view x = take_digits(a);
      const std::string_view y = take_digits(b);
      if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
    } else if (a.front() != b.front()) {
      return a < b;
    } else {
      a.remove_prefix(1);
      b.remove_prefix(1);
    }
  }
  return a.empty() && b.empty() ? left < right : a.empty();
}

std::string with_commas(std::size_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(std::size_t number, std::string_view singular, std::string_view plural) {
  if (number != 1 && !plural.empty()) return fmt::format("{} {}", with_commas(number), plural);
  return fmt::format("{} {}{}", with_commas(number), singular, number == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& items, std::size_t most) {
  const std::string shown = fmt::format("{}", fmt::join(std::span(items).first(std::min(most, items.size())), ", "));
  return items.size() <= most ? shown : fmt::format("{} and {} more", shown, items.size() - most);
}

}  // namespace hrrp
