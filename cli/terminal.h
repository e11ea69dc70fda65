#pragma once

#include <chrono>
#include <string>

#include "core/monitor.h"

namespace hrrp::cli {

/// Notes, warnings and, on a terminal, a progress bar, all on standard error.
class Terminal final : public Monitor {
 public:
  /// A quiet one shows only warnings.
  explicit Terminal(bool quiet);
  ~Terminal() override { clear_bar(); }

  void progress(std::string_view task, std::size_t done, std::size_t total) override;
  void note(std::string_view text) override;
  void warn(std::string_view text) override { say("warning", text); }

  void say(std::string_view kind, std::string_view text);
  /// To standard output, at once.
  void print(std::string_view text);

 private:
  using Clock = std::chrono::steady_clock;

  void clear_bar();

  bool quiet_;
  bool shows_bars_;
  bool bar_is_up_ = false;
  std::string task_;
  std::size_t first_done_ = 0;
  Clock::time_point started_;
  Clock::time_point drawn_;
};

/// Ctrl-C and its kin end the program at once, unless a file is being written: then the next report of progress
/// throws `Cancelled`, which removes the unfinished file.
void handle_interruptions();
/// Ends the program by the signal that arrived, if one did.
void end_if_interrupted();

}  // namespace hrrp::cli
