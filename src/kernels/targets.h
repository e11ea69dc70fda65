#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hrrp::kernels {

/// The instruction sets that are built in and that this processor runs, best first. Kernels use the best.
std::vector<std::string> available_targets();

/// Holds every kernel to one instruction set while it lives, for tests and benchmarks. No kernel may be running.
class TargetOverride {
 public:
  explicit TargetOverride(std::string_view name);
  ~TargetOverride();
  TargetOverride(const TargetOverride&) = delete;
  TargetOverride& operator=(const TargetOverride&) = delete;
};

}  // namespace hrrp::kernels
