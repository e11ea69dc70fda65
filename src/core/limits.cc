#include "core/limits.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "core/error.h"

namespace hrrp {

void require_memory(double bytes) {
  double available = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    available = std::min(available, static_cast<double>(limit.rlim_cur));
  }
  require(bytes <= available, "it needs {:.1f} GB of memory, and there are {:.1f} GB", bytes / 1e9, available / 1e9);
}

}  // namespace hrrp
