// Gives a new world its first state, from its module's declarations.
#pragma once

#include "runtime/abi/values.h"

namespace gai::runtime {

struct State;

// Consts, graphs, globals and named cells, in the order in which they may read each other.
abi::Fault load_module(State& state);

}  // namespace gai::runtime
