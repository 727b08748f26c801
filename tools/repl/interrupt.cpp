#include "tools/repl/interrupt.h"

#include <atomic>

namespace gai::tools::repl {
namespace {

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): a signal handler can reach nothing else
std::atomic<gai_world*> running_world = nullptr;
std::atomic<bool> is_requested = false;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

void request_interrupt(int /*signal*/) {
  is_requested = true;
  gai_world_interrupt(running_world);
}

}  // namespace

InterruptScope::InterruptScope(gai_world* world) : outer_world_(running_world.exchange(world)) {
  struct sigaction action{};
  action.sa_handler = request_interrupt;
  action.sa_flags = world != nullptr ? SA_RESTART : 0;
  sigaction(SIGINT, &action, &outer_action_);
}

InterruptScope::~InterruptScope() {
  sigaction(SIGINT, &outer_action_, nullptr);
  running_world = outer_world_;
}

bool InterruptScope::take_request() { return is_requested.exchange(false); }

}  // namespace gai::tools::repl
