// Which of a file's variables is what, judged by names and shapes.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "reading/read_options.h"

namespace hrrp {

/// The variable with one of these names, in any letter case and inside any struct; the earliest name wins.
const Variable* find_by_name(std::span<const Variable> variables, std::initializer_list<std::string_view> names);

/// The variable that an option names. Throws, listing the variables, if there is none or it cannot be read.
const Variable& named_by_option(std::span<const Variable> variables, std::string_view name, std::string_view option);

/// The variable with a usual name for labels or for recordings, if any.
const Variable* usual_labels(std::span<const Variable> variables);
const Variable* usual_groups(std::span<const Variable> variables);

/// Whether it has `count` values along one axis.
bool is_vector_of(const Variable& variable, size_t count);

/// The variables that hold profiles: one, or one for each class. Throws where there is none, or that is ambiguous.
std::vector<Variable> profile_variables(std::span<const Variable> variables, const ReadOptions& options);

/// "X (100 x 256, complex), y (100, text)".
std::string describe_variables(std::span<const Variable> variables);

}  // namespace hrrp
