// Gives a new world its first state, from its module's declarations.
#pragma once

#include "runtime/abi/values.h"

namespace gai::runtime {

struct State;

// Computes the consts, graphs, globals and named cells, in the order in which they may read each other.
abi::Fault load_module(State& state);

// The steps of `load_module`, for a migration.
abi::Fault compute_consts(State& state);
abi::Fault build_graphs(State& state);
abi::Fault create_named_cell(State& state, uint32_t index);

// Hashes the steps that `build_graphs` would take, which is far cheaper than taking them. Two States with the
// same digest get the same graphs, so a reload can keep the old ones.
uint64_t digest_graph_steps(State& state);

}  // namespace gai::runtime
