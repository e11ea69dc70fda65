#include "core/parallel.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cmath>

#include "core/limits.h"

namespace hrrp {
namespace {

// TBB counts the cores that the process may run on, but not a container's share of their time.
int usable_cores() {
  static const int cores =
      static_cast<int>(std::min<double>(tbb::info::default_concurrency(), std::ceil(ContainerLimits::own().cores)));
  return cores;
}

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
  if (count == 1) {
    task(0);
    return;
  }
  // Isolated, so that a thread that waits here takes up no outer task, which could reuse its scratch memory.
  const auto loop = [&] { tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, task); }); };
  if (tbb::this_task_arena::max_concurrency() <= usable_cores()) {
    loop();
  } else {
    static tbb::task_arena allowed(usable_cores());
    allowed.execute(loop);
  }
}

void with_threads(std::size_t threads, const std::function<void()>& work) {
  if (threads == 0 || threads >= static_cast<std::size_t>(usable_cores())) {
    work();
  } else {
    tbb::task_arena(static_cast<int>(threads)).execute(work);
  }
}

}  // namespace hrrp
