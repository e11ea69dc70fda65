#include "core/spelling.h"

#include <fmt/format.h>

#include <algorithm>

namespace hrrp {
namespace {

constexpr std::string_view kFlagLetters = "abcdefghijklmnopqrstuvwxyz-";

// The value at the start of `rest`, which follows the option's flag, without the sentence's punctuation.
std::string_view value_after(const Option& option, std::string_view rest) {
  if (!rest.starts_with(' ') || std::holds_alternative<bool*>(option.member)) return {};
  std::string_view word = rest.substr(1, rest.find_first_of(" \n", 1) - 1);
  word = word.substr(0, word.find_last_not_of(",.;:)") + 1);
  const bool is_plain = word.find_first_not_of(kFlagLetters) == std::string_view::npos || word.starts_with('(');
  const bool is_named =
      std::ranges::count(option.choices, word) > 0 || option.help.find(fmt::format("`{}`", word)) != std::string::npos;
  return !is_plain || is_named ? word : std::string_view();
}

}  // namespace

std::string respelled(std::string_view message, std::span<const Option> options, const Spelling& spelling) {
  std::string result;
  for (size_t at = 0; (at = message.find("--")) != std::string_view::npos;) {
    result += message.substr(0, at);
    const std::string_view flag = message.substr(at, message.find_first_not_of(kFlagLetters, at) - at);
    message.remove_prefix(at + flag.size());
    const auto option = std::ranges::find(options, flag, &Option::flag);
    const bool starts_word = result.empty() || result.back() == ' ' || result.back() == '(';
    if (option == options.end() || !starts_word) {
      result += flag;
      continue;
    }
    const std::string_view value = value_after(*option, message);
    result += spelling(*option, value);
    if (!value.empty()) message.remove_prefix(1 + value.size());
  }
  return result += message;
}

}  // namespace hrrp
