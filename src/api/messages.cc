#include "api/messages.h"

#include <fmt/ranges.h>

#include "core/spelling.h"
#include "core/text.h"
#include "decision/option_list.h"
#include "recipes/options.h"

namespace hrrp {
namespace {

// Here an option's heading is the struct that has it as a member.
std::string cpp_spelling(const Option& option, std::string_view value) {
  std::string member = fmt::format("{}{}", option.group, option.name);
  if (value.empty()) return member;
  if (option.name == "scale") return fmt::format("{} = Scale::{}", member, value);
  if (option.name == "domain") return fmt::format("{} = Domain::{}", member, value);
  if (option.name == "gate") return fmt::format("{} = {{{}}}", member, fmt::join(split(value, ':'), ", "));
  return parse_number(value) ? fmt::format("{} = {}", member, value) : fmt::format("{} = \"{}\"", member, value);
}

}  // namespace

std::string in_cpp_terms(std::string_view message) {
  Options training;
  DecisionOptions decision;
  std::string unused;
  const std::vector<Option> options =
      joined({under_heading("Options::", options_of(training)),
              under_heading("WorkspaceOptions::", options_of(decision)),
              {{"reject_rate", &unused}},  // Both structs have it.
              under_heading("Encoding::", {{"scale", &unused, "`linear` `power` `db`"},
                                           {"domain", &unused, "`range` `frequency` `beat`"},
                                           {"gate", &unused}}),
              under_heading("Profiles::", {{"cell_m", &unused}, {"channels", &unused}, {"groups", &unused}})});
  return respelled(message, options, cpp_spelling);
}

}  // namespace hrrp
