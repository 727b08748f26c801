// While one of these lives, Ctrl-C interrupts what a world is running, and does not end the process.
#pragma once

#include <csignal>

#include "gai/world.h"

namespace gai::tools::repl {

class InterruptScope {
 public:
  // Without a world, Ctrl-C makes a read of the terminal fail with EINTR.
  explicit InterruptScope(gai_world* world);
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

  // Whether Ctrl-C was pressed since the last call.
  static bool take_request();

 private:
  gai_world* outer_world_;
  struct sigaction outer_action_{};
};

}  // namespace gai::tools::repl
