#include "core/options.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "core/error.h"
#include "core/text.h"

namespace hrrp {
namespace {

using Paths = std::vector<std::filesystem::path>;
using Texts = std::vector<std::string>;

template <class... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};
template <class... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

size_t whole_number_in(std::string_view text, const Option& option) {
  size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  require(error == std::errc() && end == text.data() + text.size() && number <= INT64_MAX,
          "{}: {} is not a whole number from 0 up", option.flag(), text);
  return number;
}

double number_in(std::string_view text, const Option& option) {
  const std::optional<double> number = parse_number(text);
  if (!number || !std::isfinite(*number)) fail("{}: {} is not a number", option.flag(), text);
  return *number;
}

bool truth_in(std::string_view text, const Option& option) {
  const std::string word = lower_case(text);
  require(word == "true" || word == "false" || word == "1" || word == "0", "{} is true or false, and not {}",
          option.flag(), text);
  return word == "true" || word == "1";
}

// A choice may be given in any letter case.
std::string choice_in(std::string_view text, const Option& option) {
  const auto found = std::ranges::find(option.choices, lower_case(trim(text)), lower_case);
  return found == option.choices.end() ? std::string(text) : *found;
}

}  // namespace

std::string Option::flag() const {
  std::string flag = fmt::format("--{}", name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

bool Option::is_list() const {
  return std::holds_alternative<Texts*>(member) || std::holds_alternative<Paths*>(member);
}

std::string Option::text() const {
  return std::visit(
      Overloaded{[](bool* const& value) { return std::string(*value ? "true" : ""); },
                 [](Texts* items) { return fmt::format("{}", fmt::join(*items, ",")); },
                 [](std::filesystem::path* path) { return path->string(); },
                 [](Paths* paths) { return fmt::format("{}", fmt::join(Texts(paths->begin(), paths->end()), " ")); },
                 [](const Parsed& value) { return value.text(); },
                 []<class T>(std::optional<T>* value) { return *value ? fmt::format("{}", **value) : std::string(); },
                 [](const auto* value) { return fmt::format("{}", *value); }},
      member);
}

void Option::parse(std::string_view text) const {
  std::visit(Overloaded{[&](bool* value) { *value = truth_in(text, *this); },
                        [&](std::string* value) { *value = choice_in(text, *this); },
                        [&](Texts* /*items*/) {
                          std::vector<std::string_view> items{text};
                          if (form != Form::repeated) items = split(text, ',');
                          std::erase(items, "");
                          parse_items({items.begin(), items.end()});
                        },
                        [&](std::filesystem::path* path) { *path = text; }, [&](Paths* paths) { *paths = {text}; },
                        [&](const Parsed& value) { value.parse(text); },
                        [&](size_t* value) { *value = whole_number_in(text, *this); },
                        [&](std::optional<size_t>* value) { *value = whole_number_in(text, *this); },
                        [&](auto* value) { *value = number_in(text, *this); }},
             member);
}

void Option::parse_items(const Texts& items) const {
  if (Texts* const* texts = std::get_if<Texts*>(&member)) {
    (*texts)->clear();
    for (const std::string& item : items) (*texts)->push_back(choice_in(item, *this));
  } else if (Paths* const* paths = std::get_if<Paths*>(&member)) {
    (*paths)->assign(items.begin(), items.end());
  } else {
    parse(fmt::format("{}", fmt::join(items, value_name.find(':') == std::string_view::npos ? "," : ":")));
  }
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

std::vector<Option> under_heading(std::string_view heading, std::vector<Option> options) {
  for (Option& option : options) option.group = heading;
  return options;
}

std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists) {
  std::vector<Option> all;
  for (const std::vector<Option>& list : lists) {
    std::erase_if(all, [&](const Option& earlier) { return find_option(list, earlier.name) != nullptr; });
    all.insert(all.end(), list.begin(), list.end());
  }
  return all;
}

const Option* find_option(std::span<const Option> options, std::string_view name) {
  const auto found = std::ranges::find(options, name, &Option::name);
  return found == options.end() ? nullptr : &*found;
}

void validate_all(std::span<const Option> options) {
  for (const Option& option : options) option.validate();
}

std::string shell_quoted(std::string_view word) {
  const auto is_safe = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("%+,-./:=@_").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_safe)) return std::string(word);
  return fmt::format("'{}'", fmt::join(split(word, '\''), R"('\'')"));
}

std::string command_line_of(std::span<const Option> options) {
  Texts words;
  for (const Option& option : options) {
    if (option.text().empty()) continue;
    Texts values{option.text()};
    if (Paths* const* paths = std::get_if<Paths*>(&option.member)) values.assign((*paths)->begin(), (*paths)->end());
    if (option.form == Option::Form::repeated) values = *std::get<Texts*>(option.member);
    for (const std::string& value : values) {
      if (!option.is_positional()) words.push_back(option.flag());
      if (!std::holds_alternative<bool*>(option.member)) words.push_back(shell_quoted(value));
    }
  }
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace hrrp
