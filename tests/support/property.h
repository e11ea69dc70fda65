#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace hrrp {

/// Runs a RapidCheck property with a fixed seed, so that a failure repeats.
template <class Property>
void check_property(const Property& property, int cases = 100) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = cases;
  const rc::detail::TestResult result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  if (result.is<rc::detail::SuccessResult>()) return;
  std::ostringstream text;
  rc::detail::printResultMessage(result, text);
  ADD_FAILURE() << text.str();
}

inline std::size_t any_size(std::size_t least, std::size_t most) {
  return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(least, most + 1));
}

}  // namespace hrrp
