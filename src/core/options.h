// Each struct of options has one function that lists them. The command line, the config file, Python and the model's
// manifest all work from that list.
#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace hrrp {

/// One option, bound to its member of a struct. Its default is the member's initial value.
struct Option {
  /// A value of any other type, by way of its text.
  struct Parsed {
    std::function<std::string()> text;
    std::function<void(std::string_view)> parse;
  };
  using Member =
      std::variant<bool*, std::size_t*, std::optional<std::size_t>*, double*, std::optional<double>*, std::string*,
                   std::vector<std::string>*, std::filesystem::path*, std::vector<std::filesystem::path>*, Parsed>;
  enum class Form : std::uint8_t {
    plain,
    repeated,  ///< A list whose items may hold commas, so the option is given once for each.
    required,
    positional,  ///< On the command line, and required.
    optional_positional,
  };

  std::string_view name;  ///< As in C++ and Python: reject_rate.
  Member member;
  std::string help;             ///< Words that are values of the option stand in `backquotes`.
  std::string_view value_name;  ///< For the help: SHARE. With a colon, as in A:B, the value may be given as a pair.
  double least = -HUGE_VAL;
  double most = HUGE_VAL;
  std::vector<std::string> choices;  ///< If there are any, a text must be one of them.
  Form form = Form::plain;
  std::string_view group;  ///< Its heading in the help.

  /// As on the command line: --reject-rate.
  std::string flag() const;
  bool is_positional() const { return form == Form::positional || form == Form::optional_positional; }
  bool is_list() const;
  /// Empty where it is not set.
  std::string text() const;
  /// A plain list is separated by commas. Throws for text of the wrong type.
  void parse(std::string_view text) const;
  /// From an array of TOML or a sequence of Python.
  void parse_items(const std::vector<std::string>& items) const;
  /// Throws for a value outside the limits or the choices.
  void validate() const;
};

/// For a member that `parse` reads, and that `name_of` (an enumeration) or `text_of` (any other type) writes.
template <class Value>
Option::Parsed parsed(std::optional<Value>& member, Value (*parse)(std::string_view)) {
  const auto text = [&member] {
    if constexpr (std::is_enum_v<Value>) {
      return member ? std::string(name_of(*member)) : std::string();
    } else {
      return member ? text_of(*member) : std::string();
    }
  };
  return {text, [&member, parse](std::string_view given) { member = parse(given); }};
}

/// The same options under one heading of the help.
std::vector<Option> under_heading(std::string_view heading, std::vector<Option> options);
/// One list after another. Of several options with one name, the last stays.
std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists);
/// Null if there is none.
const Option* find_option(std::span<const Option> options, std::string_view name);
void validate_all(std::span<const Option> options);

/// As one word of a shell.
std::string shell_quoted(std::string_view word);
/// Those that are set, as a command line for a shell.
std::string command_line_of(std::span<const Option> options);

}  // namespace hrrp
