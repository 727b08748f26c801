// Gives a new world its first state, from its module's declarations.
#pragma once

#include "runtime/abi/values.h"

namespace gai::runtime {

struct State;

// Consts, graphs, globals and named cells, in the order in which they may read each other.
abi::Fault load_module(State& state);

// The steps of `load_module`, for a migration.
abi::Fault compute_consts(State& state);
abi::Fault build_graphs(State& state);
abi::Fault create_named_cell(State& state, uint32_t index);

// A digest of the steps by which `build_graphs` would build them, which is far cheaper than taking those. Two
// states with one recipe get the same graphs.
uint64_t recipe_of_graphs(State& state);

}  // namespace gai::runtime
