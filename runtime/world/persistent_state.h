// A reload or a load replaces a world's State. These are the parts of the world that survive that. Other
// threads may use them while the world steps.
#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/values/symbols.h"
#include "runtime/world/probe.h"

struct gai_world;

namespace gai::runtime {

// A call before each iteration, in which the world may change tier.
struct IterationHook {
  void (*call)(void* user, gai_world& world) noexcept = nullptr;
  void* user = nullptr;
  gai_world* world = nullptr;
};

struct PersistentState {
  explicit PersistentState(std::pmr::memory_resource& memory) : symbols(memory) {}

  Probe* first_probe() const { return viewer != nullptr ? viewer : probe; }

  Symbols symbols;
  Probe* probe = nullptr;
  Probe* viewer = nullptr;  // of the live inspector, which passes all calls on to `probe`
  IterationHook before_iteration;
  std::atomic<bool> interrupted = false;
  std::atomic<uint64_t> graph_steps_digest = 0;  // of the present State: see `digest_graph_steps`
};

}  // namespace gai::runtime
