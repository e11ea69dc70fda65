#include "terminal.h"

#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <utility>

#include "core/error.h"
#include "core/output_file.h"
#include "report/escape.h"

namespace hrrp::cli {
namespace {

std::atomic<int> pending_signal = 0;

void on_signal(int signal) {
  const bool is_repeated = pending_signal.exchange(signal) != 0;
  if (OutputFile::open_count() == 0 || is_repeated) end_if_interrupted();
}

std::string clock_time(double seconds) {
  const long whole = std::lround(seconds);
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

}  // namespace

void handle_interruptions() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, on_signal) == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);  // Under nohup.
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A file that grows past its limit is then an error like any other.
}

void end_if_interrupted() {
  if (pending_signal == 0) return;
  std::signal(pending_signal, SIG_DFL);
  std::raise(pending_signal);
}

Terminal::Terminal(bool quiet) : quiet_(quiet), shows_bars_(!quiet && isatty(STDERR_FILENO) != 0) {}

void Terminal::progress(std::string_view task, std::size_t done, std::size_t total) {
  using namespace std::chrono_literals;
  constexpr std::size_t kWidth = 30;
  if (pending_signal != 0) throw Cancelled();
  if (!shows_bars_) return;
  const Clock::time_point now = Clock::now();
  if (task != task_ || done < first_done_ || done >= total) {
    task_ = done >= total ? "" : task;
    first_done_ = done;
    started_ = drawn_ = now;
    return clear_bar();
  }
  if (now - drawn_ < 150ms || done == first_done_) return;
  drawn_ = now;
  bar_is_up_ = true;
  const double left = std::chrono::duration<double>(now - started_).count() * static_cast<double>(total - done) /
                      static_cast<double>(done - first_done_);
  fmt::print(stderr, "\r{} [{:<{}}] {:3}%, {} left\x1b[K", task, std::string(kWidth * done / total, '#'), kWidth,
             100 * done / total, clock_time(left));
}

void Terminal::clear_bar() {
  if (std::exchange(bar_is_up_, false)) std::fputs("\r\x1b[K", stderr);
}

void Terminal::note(std::string_view text) {
  if (!quiet_) say("note", text);
}

void Terminal::say(std::string_view kind, std::string_view text) {
  clear_bar();
  fmt::print(stderr, "{}: {}\n", kind, report::printable(text));
}

void Terminal::print(std::string_view text) {
  clear_bar();
  require<FileError>(std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0,
                     "cannot write to standard output");
}

}  // namespace hrrp::cli
