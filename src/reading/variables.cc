#include "reading/variables.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "formats/column_names.h"
#include "formats/pattern.h"

namespace hrrp {
namespace {

// Without the structs or groups that it lies in.
std::string own_name(const Variable& variable) {
  return lower_case(std::string_view(variable.name).substr(variable.name.find_last_of("./") + 1));
}

constexpr std::array kLabelNames{"y", "label", "labels", "class", "classes", "class_name", "target", "targets"};

std::string_view place_of(const Variable& variable) {
  return std::string_view(variable.name).substr(0, variable.name.find_last_of("./") + 1);
}

size_t long_axes(const Variable& variable) {
  return static_cast<size_t>(std::ranges::count_if(variable.shape, [](size_t size) { return size > 1; }));
}

bool could_hold_profiles(const Variable& variable) {
  return variable.kind != Kind::text && element_count(variable.shape) > 0 &&
         std::ranges::any_of(variable.shape, [](size_t size) { return size >= kMinCells; });
}

bool is_axis_name(const Variable& variable) {
  static const Pattern axis("r|f|t|(range|dist|distance|freq|frequency|frequencies|time|index|axis|cell|bin)s?(_.*)?");
  return !variable.is_part && (axis.matches_all_of(own_name(variable)) || is_frequency_name(own_name(variable)));
}

// Names that tell parts of one data set apart, not classes.
bool is_part_name(const Variable& variable) {
  static const Pattern part(
      ".*(train|test|valid|noise|raw|norm|clean|filter).*|"
      "(.*_)?(x|i|q|re|im|real|imag|mag|amp|amplitude|abs|phase|db|val|data|hh|hv|vh|vv|s[12][12])(_.*)?");
  return variable.is_part || part.matches_all_of(own_name(variable));
}

bool share_a_name(std::span<const Variable> variables) {
  return variables.size() > 1 && std::ranges::all_of(variables, [&](const Variable& variable) {
           return own_name(variable) == own_name(variables[0]);
         });
}

bool share_a_long_axis(std::span<const Variable> variables) {
  return std::ranges::any_of(variables.front().shape, [&](size_t size) {
    return size >= kMinCells && std::ranges::all_of(variables, [&](const Variable& other) {
             return std::ranges::count(other.shape, size) > 0;
           });
  });
}

}  // namespace

const Variable* find_by_name(std::span<const Variable> variables, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto matches = [&](const Variable& variable) { return own_name(variable) == name; };
    if (std::ranges::count_if(variables, matches) == 1) return &*std::ranges::find_if(variables, matches);
  }
  return nullptr;
}

const Variable& named_by_option(std::span<const Variable> variables, std::string_view name, std::string_view option) {
  const auto exact = std::ranges::find(variables, name, &Variable::name);
  const Variable* found = exact != variables.end() ? &*exact : find_by_name(variables, {lower_case(name)});
  if (found == nullptr) fail("{} names \"{}\", and it holds only {}", option, name, describe_variables(variables));
  require(found->kind != Kind::unreadable, "{} is {}", found->name, found->problem);
  return *found;
}

const Variable* usual_labels(std::span<const Variable> variables) {
  for (const char* name : kLabelNames) {
    if (const Variable* found = find_by_name(variables, {name})) return found;
  }
  return nullptr;
}

bool is_label_name(std::string_view name) {
  return std::ranges::count(kLabelNames, lower_case(name.substr(name.find_last_of("./") + 1))) > 0;
}

const Variable* frequencies_beside(std::span<const Variable> variables, size_t count) {
  const auto found = std::ranges::find_if(variables, [&](const Variable& variable) {
    return is_vector_of(variable, count) && is_frequency_name(own_name(variable));
  });
  return found == variables.end() ? nullptr : &*found;
}

std::vector<Variable> variables_beside(const Variable& profiles, std::span<const Variable> variables,
                                       const ReadOptions& options) {
  const auto closeness = [&](const Variable& variable) {
    return (place_of(variable) == place_of(profiles) ? 2 : 0) + (variable.is_link ? 0 : 1);
  };
  std::map<std::string, int> closest;
  for (const Variable& variable : variables) {
    int& best = closest[own_name(variable)];
    best = std::max(best, closeness(variable));
  }
  std::vector<Variable> kept;
  for (const Variable& variable : variables) {
    const bool is_named = variable.name == options.labels || variable.name == options.groups;
    if (is_named || closeness(variable) == closest[own_name(variable)]) kept.push_back(variable);
  }
  return kept;
}

const Variable* usual_groups(std::span<const Variable> variables) {
  return find_by_name(variables, {"group", "groups", "recording", "recordings"});
}

bool is_vector_of(const Variable& variable, size_t count) {
  return (variable.kind == Kind::real || variable.kind == Kind::text) && long_axes(variable) <= 1 &&
         element_count(variable.shape) == count;
}

std::vector<Variable> profile_variables(std::span<const Variable> variables, const ReadOptions& options) {
  if (!options.profiles.empty()) {
    std::vector<Variable> listed_ones;
    for (const std::string_view name : split(options.profiles, ',')) {
      const Variable& chosen = listed_ones.emplace_back(named_by_option(variables, name, "--profiles"));
      require(could_hold_profiles(chosen), "{} has no axis of {} or more numbers", describe_variables({&chosen, 1}),
              kMinCells);
    }
    return listed_ones;
  }
  const auto readable = [](const Variable& variable) {
    require(variable.kind != Kind::unreadable, "{} is {}", variable.name, variable.problem);
  };
  if (const Variable* usual = find_by_name(variables, {"sum", "x"})) readable(*usual);
  const Variable* labels = usual_labels(variables);
  const Variable* groups = usual_groups(variables);
  std::vector<Variable> candidates;
  for (const Variable& variable : variables) {
    const bool is_other = &variable == labels || &variable == groups || variable.name == options.labels ||
                          variable.name == options.groups || own_name(variable).starts_with("target_");
    if (could_hold_profiles(variable) && !is_other) candidates.push_back(variable);
  }
  if (std::ranges::any_of(candidates, [](const Variable& variable) { return long_axes(variable) > 1; })) {
    std::erase_if(candidates, [](const Variable& variable) { return long_axes(variable) == 1; });
  } else if (candidates.size() > 1) {
    std::erase_if(candidates, is_axis_name);
  }
  require(!candidates.empty(), "it holds nothing that could be a profile of {} or more cells, only {}", kMinCells,
          describe_variables(variables));
  if (const Variable* usual = find_by_name(candidates, {"sum", "x"})) return {*usual};
  if (!std::ranges::all_of(candidates, &Variable::is_link)) std::erase_if(candidates, std::mem_fn(&Variable::is_link));
  if (const Variable* usual = find_by_name(candidates, {"sum", "x"})) return {*usual};
  const bool are_classes = options.labels.empty() && labels == nullptr && long_axes(candidates.front()) > 1 &&
                           std::ranges::none_of(candidates, is_part_name) && !share_a_name(candidates) &&
                           share_a_long_axis(candidates);
  require(candidates.size() == 1 || are_classes || options.labels == "variable",
          "the profiles could be {}. Choose with --profiles NAME, or give --labels variable if each is a class",
          describe_variables(candidates));
  std::ranges::for_each(candidates, readable);
  return candidates;
}

std::string class_named_by(const Variable& variable, std::span<const Variable> chosen) {
  std::string_view name = variable.name;
  if (share_a_name(chosen)) name = name.substr(0, name.find_last_of("./"));
  return canonical_name(name.substr(name.find_last_of("./") + 1));
}

std::string describe_variables(std::span<const Variable> variables) {
  std::vector<std::string> items;
  for (const Variable& variable : variables) {
    const char* kind = variable.kind == Kind::text && !variable.is_table_column ? ", text" : "";
    items.push_back(variable.kind == Kind::unreadable
                        ? fmt::format("{} ({})", variable.name, variable.problem)
                        : fmt::format("{} ({}{})", variable.name, describe(variable.shape),
                                      variable.kind == Kind::complex ? ", complex" : kind));
  }
  return items.empty() ? "an empty list of variables" : listed(items, 20);
}

}  // namespace hrrp
