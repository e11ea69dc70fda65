#include <iostream>
#include <new>

#include "arguments.h"
#include "core/parallel.h"
#include "hrrp/error.h"
#include "terminal.h"

namespace {

int run(const hrrp::cli::Invocation& invocation) {
  hrrp::cli::Terminal terminal(invocation.quiet);
  try {
    hrrp::with_threads(invocation.threads, [&] {
      invocation.run(
          {terminal, [&](std::string_view text) { terminal.print(text); }, invocation.force, invocation.command});
    });
    return 0;
  } catch (const hrrp::Cancelled&) {
    terminal.say("stopped", "no unfinished file is left");
  } catch (const std::bad_alloc&) {
    terminal.say("error", "there is not enough memory");
  } catch (const std::exception& error) {
    terminal.say("error", error.what());
  }
  return 1;
}

}  // namespace

int main(int count, char** arguments) {
  std::ios::sync_with_stdio(false);
  hrrp::cli::handle_interruptions();
  const auto parsed = hrrp::cli::parse_arguments(count, arguments);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  const int status = run(*std::get_if<hrrp::cli::Invocation>(&parsed));
  hrrp::cli::end_if_interrupted();
  return status;
}
