// What a host chooses for a world, and the hooks through which it takes part.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "runtime/abi/values.h"
#include "runtime/values/jobs.h"

namespace gai::runtime {

// Each limit is far above real use, and exceeding one is a fault. The limit on bytes belongs to `Memory`.
struct Limits {
  int32_t cell_steps = 10'000'000;          // loop steps of one handler, lazy val, or cell's `update` blocks
  int32_t host_steps = 200'000'000;         // of one entry; its iterations, spawns and prints count too
  int32_t depth = 1'000;                    // of recursion
  size_t stack_bytes = size_t{160} * 1024;  // that recursion may use below the call into the world
  int32_t cells = 4'000'000;
  int32_t list_length = 32'000'000;
  int32_t effects = 1'000'000;        // of one handler, or of one cell's `update` blocks
  int32_t signals = 4'000'000;        // on their way at once
  int64_t total_steps = 500'000'000;  // of all the code that one call into the world runs
};

// The host's side of an `extern fn`. `arguments` and `result` are laid out as abi::Extern says. `result`
// starts as zeros, and its lists are copied as the call returns.
struct ExternBinding {
  abi::Problem (*call)(void* user, const void* arguments, void* result) = nullptr;  // null unbinds
  void* user = nullptr;
  bool stepping_thread_only = false;
};

class BrainSystem;
struct State;

struct Settings {
  uint64_t seed = 0;
  Limits limits;
  Jobs jobs;
  // Creates the brains. It may be null for a module that has no brains and asks about none.
  std::shared_ptr<BrainSystem> (*make_brains)(State& state) = nullptr;
};

}  // namespace gai::runtime
