#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace hrrp {

/// Hears about long work, always on the thread that started it. This base class is silent.
class Monitor {
 public:
  virtual ~Monitor() = default;

  /// Throws `Cancelled` to stop the work.
  virtual void progress(std::string_view /*task*/, std::size_t /*done*/, std::size_t /*total*/) {}
  /// Something that was decided on the user's behalf.
  virtual void note(std::string_view /*text*/) {}
  /// Something that may spoil the result.
  virtual void warn(std::string_view /*text*/) {}
};

/// Passes everything on. A class that derives from it overrides what it holds back or changes.
class ForwardingMonitor : public Monitor {
 public:
  explicit ForwardingMonitor(Monitor& outer) : outer_(outer) {}
  void progress(std::string_view task, std::size_t done, std::size_t total) override {
    outer_.progress(task, done, total);
  }
  void note(std::string_view text) override { outer_.note(text); }
  void warn(std::string_view text) override { outer_.warn(text); }

 private:
  Monitor& outer_;
};

/// For a part of some work, whose progress and notes are not the whole's.
struct OnlyWarnings final : ForwardingMonitor {
  using ForwardingMonitor::ForwardingMonitor;
  void progress(std::string_view /*task*/, std::size_t /*done*/, std::size_t /*total*/) override {}
  void note(std::string_view /*text*/) override {}
};

/// Also keeps the warnings for a report, which outlives the terminal.
class KeepsWarnings final : public ForwardingMonitor {
 public:
  KeepsWarnings(Monitor& outer, std::vector<std::string>& kept) : ForwardingMonitor(outer), kept_(kept) {}
  void warn(std::string_view text) override { ForwardingMonitor::warn(kept_.emplace_back(text)); }

 private:
  std::vector<std::string>& kept_;
};

/// For work that has nobody to tell.
inline Monitor& silent_monitor() {
  static Monitor monitor;
  return monitor;
}

}  // namespace hrrp
