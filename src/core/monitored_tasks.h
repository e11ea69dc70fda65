#pragma once

#include <cstddef>
#include <functional>

#include "core/monitor.h"

namespace hrrp {

/// `parallel_for` for long tasks that report their progress. `monitor` hears that of the tasks on the calling thread.
/// Once it cancels, or a task throws, every other task stops at its next report.
void run_monitored(std::size_t count, Monitor& monitor, const std::function<void(std::size_t, Monitor&)>& task);

}  // namespace hrrp
