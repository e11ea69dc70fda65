#include "kernels/targets.h"

#include <hwy/targets.h>

#include "core/error.h"

namespace hrrp::kernels {

std::vector<std::string> available_targets() {
  std::vector<std::string> names;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

TargetOverride::TargetOverride(std::string_view name) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    if (name == hwy::TargetName(target)) {
      hwy::SetSupportedTargetsForTest(target);
      return;
    }
  }
  fail("this processor has no target {}; it has {}", name, fmt::join(available_targets(), ", "));
}

TargetOverride::~TargetOverride() { hwy::SetSupportedTargetsForTest(0); }

}  // namespace hrrp::kernels
