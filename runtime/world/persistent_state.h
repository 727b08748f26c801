// The parts of a world that outlive its State, which a reload or a load replaces. Other threads may use them.
#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/values/symbols.h"
#include "runtime/world/probe.h"

namespace gai::runtime {

struct PersistentState {
  explicit PersistentState(std::pmr::memory_resource& memory) : symbols(memory) {}

  Symbols symbols;
  Probe* probe = nullptr;
  std::atomic<bool> interrupted = false;
  std::atomic<uint64_t> graph_recipe = 0;  // of the present State: see `recipe_of_graphs`
};

}  // namespace gai::runtime
