// Advances a world by one iteration, which has four phases. Phase 1 places the cells that track a graph,
// phase 2 delivers signals, phase 3 runs the kernels and the brains, and phase 4 lands their effects. Phases
// 2 and 3 may run on several threads.
#pragma once

#include "runtime/abi/values.h"

namespace gai::runtime {

struct State;

// Sets the `dt` of the coming iterations. Gives Problem::BadTime if `dt` or `count` is out of range.
abi::Problem prepare_step(State& state, int32_t count, float dt);

// After Problem::OutOfMemory or TooMuchWork the world is valid, but only some of the iteration's writes may
// have landed.
abi::Problem run_iteration(State& state) noexcept;

}  // namespace gai::runtime
