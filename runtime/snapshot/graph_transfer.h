// Applies an old state's edits and refs to the graphs of a new one. A node keeps its number, except on a grid
// or a map whose width has changed. There the number `y * width + x` changes so that the tile stays the same,
// in edits, in refs, and in the int vars that track the graph.
#pragma once

#include "runtime/snapshot/plan.h"

namespace gai::runtime {

// `state` has its graphs, and its cells with their vars.
void transfer_graphs(const Image& old, const MigrationPlan& plan, State& state, Report& report, Arena& arena);

}  // namespace gai::runtime
