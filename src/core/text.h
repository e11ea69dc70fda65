// All text in the product is UTF-8.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hrrp {

std::string to_utf8(std::u32string_view text);
std::string to_utf8(std::u16string_view text);
/// These throw if `text` is not UTF-8.
std::u32string to_utf32(std::string_view text);
std::u16string to_utf16(std::string_view text);
void require_utf8(std::string_view text);
/// For a file's name, which may be any bytes: unless it is UTF-8, each byte beyond ASCII becomes \xNN.
std::string escaped_unless_utf8(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// The number that the whole of `text` spells, if it does.
std::optional<double> parse_number(std::string_view text);

/// Orders runs of digits by their value: "run2" comes before "run10".
bool natural_less(std::string_view left, std::string_view right);

/// 49317 as "49,317".
std::string with_commas(std::size_t number);
/// "1 row", "2 rows".
std::string counted(std::size_t number, std::string_view singular, std::string_view plural = {});
/// "a, b, c", cut short with a count of the rest when the list is long.
std::string listed(const std::vector<std::string>& items, std::size_t most = 12);

}  // namespace hrrp
