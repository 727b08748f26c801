#include "tools/stop_request.h"

#include <atomic>
#include <csignal>

namespace gai::tools {
namespace {

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): a signal handler can reach nothing else
std::atomic<bool> is_asked_to_end = false;  // The handler may run on any thread.

void ask_to_end(int signal) {
  is_asked_to_end = true;
  std::signal(signal, SIG_DFL);
}

}  // namespace

StopRequest::StopRequest() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, ask_to_end);
}

StopRequest::~StopRequest() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
}

bool StopRequest::is_made() const { return is_asked_to_end; }

}  // namespace gai::tools
