// Finds the loops of a `do` that an edit has split or merged, or has moved a step into or out of. Their
// rounds no longer mean what they did, so a block that went on in one would repeat or skip a step.
#pragma once

#include "runtime/snapshot/step_matching.h"

namespace gai::runtime {

// Sets the steps of such loops to kUnclear in `new_nodes`, which is as in BlockPlan.
void mark_regrouped_loops(const abi::Block& was, const abi::Block& now, std::span<int32_t> new_nodes,
                          Arena& arena);

}  // namespace gai::runtime
