#pragma once

#include <string>
#include <string_view>

#include "hrrp/error.h"

namespace hrrp {

/// A message with the options as the public headers name them: Options::reject_rate for --reject-rate.
std::string in_cpp_terms(std::string_view message);

/// Runs `work`, and rewrites the text of any error in those terms.
template <class Work>
decltype(auto) with_cpp_messages(const Work& work) try {
  return work();
} catch (const FileError& error) {
  throw FileError(in_cpp_terms(error.what()));
} catch (const Error& error) {
  throw Error(in_cpp_terms(error.what()));
}

}  // namespace hrrp
