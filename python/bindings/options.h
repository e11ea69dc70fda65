// Python's keywords, by way of the lists of options.
#pragma once

#include <nanobind/nanobind.h>

#include "core/options.h"

namespace hrrp::python {

/// Sets each option that `given` has and that is not None. Other keys are passed over.
void set_options(const nanobind::dict& given, std::span<const Option> options);

/// A struct of options with its defaults, but for those that are given.
template <class Struct>
Struct options_from(const nanobind::dict& given) {
  Struct options;
  set_options(given, options_of(options));
  return options;
}

/// Those that are set, by their keywords.
nanobind::dict values_of(std::span<const Option> options);

/// A message with the options as Python has them: scale="db" for --scale db.
std::string in_python_terms(std::string_view message);

void bind_options(nanobind::module_& module);

}  // namespace hrrp::python
