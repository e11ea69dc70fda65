#include "core/limits.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "core/error.h"
#include "core/text.h"

namespace hrrp {
namespace {

// The number that is a file's given word. "max", -1 and no file all mean no limit.
double limit_in(const std::filesystem::path& path, size_t place = 0) {
  std::ifstream file(path);
  std::string word;
  for (size_t i = 0; i <= place; ++i) file >> word;
  const double limit = parse_number(word).value_or(0);
  return limit > 0 ? limit : HUGE_VAL;
}

void tighten(ContainerLimits& limits, const std::filesystem::path& group) {
  const auto cores = [](double quota, double period) { return std::isinf(period) ? HUGE_VAL : quota / period; };
  limits.memory_bytes =
      std::min({limits.memory_bytes, limit_in(group / "memory.max"), limit_in(group / "memory.limit_in_bytes")});
  limits.cores = std::min({limits.cores, cores(limit_in(group / "cpu.max"), limit_in(group / "cpu.max", 1)),
                           cores(limit_in(group / "cpu.cfs_quota_us"), limit_in(group / "cpu.cfs_period_us"))});
}

}  // namespace

// Each line is NUMBER:CONTROLLERS:PATH, and the limits of every group along the path hold.
ContainerLimits ContainerLimits::read(const char* root) {
  ContainerLimits limits{HUGE_VAL, HUGE_VAL};
  std::ifstream groups(std::filesystem::path(root) / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string_view> fields = split(line, ':');
    if (fields.size() < 3) continue;
    const std::vector<std::string_view> controllers = split(fields[1], ',');
    if (!fields[1].empty() && std::ranges::count(controllers, "cpu") + std::ranges::count(controllers, "memory") == 0)
      continue;
    std::filesystem::path group = std::filesystem::path(root) / "sys/fs/cgroup" / fields[1];
    tighten(limits, group);
    for (const std::filesystem::path& name : std::filesystem::path(fields[2]).relative_path())
      tighten(limits, group /= name);
  }
  return limits;
}

const ContainerLimits& ContainerLimits::own() {
  static const ContainerLimits limits = read("/");
  return limits;
}

void require_memory(double bytes) {
  double available = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  available = std::min(available, ContainerLimits::own().memory_bytes);
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    available = std::min(available, static_cast<double>(limit.rlim_cur));
  }
  require(bytes <= available, "it needs {:.1f} GB of memory, and there are {:.1f} GB", bytes / 1e9, available / 1e9);
}

}  // namespace hrrp
