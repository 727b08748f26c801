// Advances a world: places the cells that track a graph, delivers signals, runs the kernels, and lands the
// writes.
#pragma once

#include "runtime/abi/values.h"

namespace gai::runtime {

struct State;

// Sets the `dt` of the iterations to come, if it and `count` are fit for a step.
abi::Problem prepare_step(State& state, int32_t count, float dt);

// After Problem::OutOfMemory or TooMuchWork the world is valid, but only some of the iteration's writes may
// have landed.
abi::Problem run_iteration(State& state) noexcept;

}  // namespace gai::runtime
