#include "core/parallel.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace hrrp {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
  if (count == 1) {
    task(0);
    return;
  }
  // Isolated, so that a thread that waits here takes up no outer task, which could reuse its scratch memory.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, task); });
}

void with_threads(std::size_t threads, const std::function<void()>& work) {
  if (threads == 0 || threads >= static_cast<std::size_t>(tbb::info::default_concurrency())) {
    work();
  } else {
    tbb::task_arena(static_cast<int>(threads)).execute(work);
  }
}

}  // namespace hrrp
