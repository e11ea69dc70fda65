#include "core/monitored_tasks.h"

#include <atomic>
#include <exception>
#include <thread>

#include "core/error.h"
#include "core/parallel.h"

namespace hrrp {
namespace {

class SharedMonitor final : public Monitor {
 public:
  explicit SharedMonitor(Monitor& outer) : outer_(outer) {}

  void progress(std::string_view task, std::size_t done, std::size_t total) override {
    if (has_failed_) throw Cancelled();
    if (std::this_thread::get_id() == caller_) outer_.progress(task, done, total);
  }

  void keep_first(std::exception_ptr failure) {
    if (!has_failed_.exchange(true)) failure_ = std::move(failure);
  }

  void rethrow() const {
    if (has_failed_) std::rethrow_exception(failure_);
  }

 private:
  Monitor& outer_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
};

}  // namespace

void run_monitored(std::size_t count, Monitor& monitor, const std::function<void(std::size_t, Monitor&)>& task) {
  SharedMonitor shared(monitor);
  parallel_for(count, [&](std::size_t index) {
    // An exception that reached TBB would cut the other tasks' inner loops short, and leave them half-written results.
    try {
      task(index, shared);
    } catch (...) {
      shared.keep_first(std::current_exception());
    }
  });
  shared.rethrow();
}

}  // namespace hrrp
