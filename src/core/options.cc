#include "core/options.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <charconv>

#include "core/error.h"
#include "core/text.h"

namespace hrrp {
namespace {

template <class... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};
template <class... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

size_t whole_number_in(std::string_view text, const Option& option) {
  size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  require(error == std::errc() && end == text.data() + text.size(), "{}: {} is not a whole number from 0 up",
          option.flag(), text);
  return number;
}

double number_in(std::string_view text, const Option& option) {
  const std::optional<double> number = parse_number(text);
  if (!number) fail("{}: {} is not a number", option.flag(), text);
  return *number;
}

}  // namespace

std::string Option::flag() const {
  std::string flag = fmt::format("--{}", name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string Option::text() const {
  return std::visit(
      Overloaded{[](const bool* value) { return std::string(*value ? "true" : ""); },
                 [](const std::vector<std::string>* items) { return fmt::format("{}", fmt::join(*items, ",")); },
                 []<class T>(std::optional<T>* value) { return *value ? fmt::format("{}", **value) : std::string(); },
                 [](const auto* value) { return fmt::format("{}", *value); }},
      member);
}

void Option::parse(std::string_view text) const {
  std::visit(Overloaded{[&](bool* value) { *value = text == "true"; }, [&](std::string* value) { *value = text; },
                        [&](std::vector<std::string>* items) {
                          const std::vector<std::string_view> given = split(text, ',');
                          items->assign(given.begin(), given.end());
                        },
                        [&](size_t* value) { *value = whole_number_in(text, *this); },
                        [&](std::optional<size_t>* value) { *value = whole_number_in(text, *this); },
                        [&](auto* value) { *value = number_in(text, *this); }},
             member);
}

void Option::validate() const {
  const std::string given = text();
  if (given.empty()) return;
  for (const std::string_view item : split(given, ',')) {
    require(choices.empty() || std::ranges::count(choices, item) > 0, "there is no {} named \"{}\"; choose from {}",
            name, item, fmt::join(choices, ", "));
  }
  if (std::isinf(least) && std::isinf(most)) return;
  const double number = number_in(given, *this);
  require(number >= least, "{} is at least {}, and not {}", flag(), least, given);
  require(number <= most, "{} is at most {}, and not {}", flag(), most, given);
}

std::string command_line_of(std::span<const Option> options) {
  std::vector<std::string> words;
  for (const Option& option : options) {
    if (option.text().empty()) continue;
    words.push_back(option.flag());
    if (!std::holds_alternative<bool*>(option.member)) words.push_back(option.text());
  }
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace hrrp
