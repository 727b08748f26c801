// Optimises a console's script on a thread, once its unoptimised code has stepped for long enough to matter.
#pragma once

#include <chrono>
#include <future>

#include "compiler/driver/console/draft.h"
#include "runtime/api/module.h"

namespace gai::driver {

class Optimiser {
 public:
  // Call this when the world has been given new, unoptimised code.
  void restart() {
    ++edit_;
    stepping_time_ = {};
  }

  // Adds `stepped` to the time spent in unoptimised code, and starts to optimise the draft once that is long
  // enough.
  void offer(const Draft& draft, std::chrono::nanoseconds stepped);
  // The module of the latest edit once it is there, or else null.
  api::SharedModule take();

 private:
  std::chrono::nanoseconds stepping_time_{};
  uint64_t edit_ = 1;
  uint64_t started_edit_ = 0;
  std::future<api::SharedModule> job_;
};

}  // namespace gai::driver
