// Each struct of options has one function that lists them. The command line, the config file, Python and the model's
// manifest all work from that list.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace hrrp {

/// One option, bound to its member of a struct. Its default is the member's initial value.
struct Option {
  using Member = std::variant<bool*, std::size_t*, std::optional<std::size_t>*, double*, std::optional<double>*,
                              std::string*, std::vector<std::string>*>;

  std::string_view name;  ///< As in C++ and Python: reject_rate.
  Member member;
  std::string help;
  std::string_view value_name;  ///< For the help: SHARE.
  double least = -HUGE_VAL;
  double most = HUGE_VAL;
  std::vector<std::string> choices;  ///< If there are any, a text must be one of them.

  /// As on the command line: --reject-rate.
  std::string flag() const;
  /// Empty where it is not set.
  std::string text() const;
  /// A list is separated by commas. Throws for text of the wrong type.
  void parse(std::string_view text) const;
  /// Throws for a value outside the limits or the choices.
  void validate() const;
};

/// Those that are set, as a command line.
std::string command_line_of(std::span<const Option> options);

}  // namespace hrrp
