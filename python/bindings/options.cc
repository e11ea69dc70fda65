#include "options.h"

#include "bridge.h"
#include "commands/option_list.h"
#include "core/error.h"
#include "core/spelling.h"
#include "core/table.h"
#include "core/text.h"
#include "decision/option_list.h"
#include "simulation/option_list.h"

namespace hrrp::python {
namespace {

// `score` is a method of every scikit-learn classifier.
std::string keyword_of(const Option& option) { return option.name == "score" ? "scorer" : std::string(option.name); }

std::string option_text_of(nb::handle value) {
  if (nb::isinstance<nb::bytes>(value) || nb::hasattr(value, "__fspath__")) return nb::cast<Path>(value).string();
  return nb::str(value).c_str();
}

bool is_sequence(nb::handle value) {
  const bool is_text = nb::isinstance<nb::str>(value) || nb::isinstance<nb::bytes>(value);
  return !is_text && nb::hasattr(value, "__iter__") && !nb::getattr(value, "ndim", nb::none()).equal(nb::int_(0));
}

struct OptionList {
  std::string_view name;
  std::vector<Option> options;
};

// The options refer to a struct of defaults, which nothing changes.
template <class Struct>
OptionList list_of(std::string_view name) {
  static Struct defaults;
  return {name, options_of(defaults)};
}

const std::vector<OptionList>& option_lists() {
  static const std::vector<OptionList> lists{list_of<commands::Compare>("compare"),
                                             list_of<commands::DataFiles>("read"),
                                             list_of<Options>("train"),
                                             list_of<DecisionOptions>("decision"),
                                             list_of<simulation::AircraftOptions>("aircraft"),
                                             list_of<simulation::VehicleOptions>("vehicles"),
                                             list_of<simulation::FmcwOptions>("fmcw")};
  return lists;
}

std::string python_spelling(const Option& option, std::string_view value) {
  const std::string keyword = keyword_of(option);
  if (std::holds_alternative<bool*>(option.member)) return keyword + "=True";
  if (value.empty()) return fmt::format("`{}`", keyword);
  if (const std::vector<std::string_view> ends = split(value, ':'); ends.size() == 2 && parse_number(ends[0]))
    return fmt::format("{}=({}, {})", keyword, ends[0], ends[1]);
  return parse_number(value) ? fmt::format("{}={}", keyword, value) : fmt::format("{}=\"{}\"", keyword, value);
}

}  // namespace

void set_options(const nb::dict& given, std::span<const Option> options) {
  for (const Option& option : options) {
    const nb::object value = given.attr("get")(keyword_of(option));
    if (value.is_none()) continue;
    if (is_sequence(value)) {
      std::vector<std::string> items;
      for (const nb::handle item : value) items.push_back(option_text_of(item));
      option.parse_items(items);
    } else {
      option.parse(option_text_of(value));
    }
    option.validate();
  }
}

nb::dict values_of(std::span<const Option> options) {
  nb::dict values;
  for (const Option& option : options) {
    if (option.text().empty()) continue;
    values[keyword_of(option).c_str()] = std::visit(
        [&](const auto& member) -> nb::object {
          if constexpr (requires { member.text(); }) {
            return nb::cast(member.text());
          } else {
            const nb::object value = nb::cast(*member);
            return option.is_list() ? nb::tuple(value) : value;
          }
        },
        option.member);
  }
  return values;
}

std::string in_python_terms(std::string_view message) {
  static const std::vector<Option> all = [] {
    static bool force = false;
    std::vector<Option> options{{"force", &force}};
    for (const OptionList& list : option_lists()) options = joined({options, list.options});
    return options;
  }();
  return respelled(message, all, python_spelling);
}

void bind_options(nb::module_& module) {
  module.def("options", [](const std::string& list) {
    nb::dict helps;
    for (const Option& option : find_named(option_lists(), list, "list of options").options)
      helps[keyword_of(option).c_str()] = in_python_terms(option.help);
    return helps;
  });
}

}  // namespace hrrp::python
