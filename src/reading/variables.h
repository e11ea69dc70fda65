// Which of a file's variables is what, judged by names and shapes.
#pragma once

#include <array>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "reading/read_options.h"

namespace hrrp {

/// What describes the radar, and is not merely carried along.
inline constexpr std::array kSettingNames{"cell_m", "range_m", "slope", "noise_power"};
/// The variable in which converted data says what has been done to it.
inline constexpr const char* kDecodedWith = "decoded_with";

/// The variable with one of these names, in any letter case and inside any struct; the earliest name wins.
const Variable* find_by_name(std::span<const Variable> variables, std::initializer_list<std::string_view> names);

/// The variable that an option names. Throws, listing the variables, if there is none or it cannot be read.
const Variable& named_by_option(std::span<const Variable> variables, std::string_view name, std::string_view option);

/// The variable with a usual name for labels or for recordings, if any.
const Variable* usual_labels(std::span<const Variable> variables);
const Variable* usual_groups(std::span<const Variable> variables);
bool is_label_name(std::string_view name);
/// The vector of `count` frequencies, if any.
const Variable* frequencies_beside(std::span<const Variable> variables, size_t count);

/// Of variables with one name in several structs or groups, only that beside the profiles or that an option names.
std::vector<Variable> variables_beside(const Variable& profiles, std::span<const Variable> variables,
                                       const ReadOptions& options);

/// Whether it has `count` values along one axis.
bool is_vector_of(const Variable& variable, size_t count);

/// The variables that hold profiles: one, or one for each class. Throws where there is none, or that is ambiguous.
std::vector<Variable> profile_variables(std::span<const Variable> variables, const ReadOptions& options);

/// Its own name, or that of the struct or group that it lies in where all of `chosen` have one name, as car/echo has.
std::string class_named_by(const Variable& variable, std::span<const Variable> chosen);

/// "X (100 x 256, complex), y (100, text)".
std::string describe_variables(std::span<const Variable> variables);

}  // namespace hrrp
