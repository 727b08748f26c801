// Backward liveness analysis over the graph of a `do`: which locals the rest of the block may use, from each
// of its resume points.
#pragma once

#include <set>
#include <vector>

#include "compiler/lower/brain/flow.h"

namespace gai::lower {

using LocalSet = std::set<check::LocalId>;

struct LiveLocals {
  LocalSet while_waiting;
  LocalSet once_ended;
};

// Adds all the locals that the code reads or assigns to.
void add_mentions(LocalSet& locals, const check::Expr& code);

// By node, those of `locals` whose values a reload has to carry over.
std::vector<LiveLocals> find_live_values(const Flow& flow, const LocalSet& locals);
// By node, those of `cells` that must not be gone. A `defer` needs none, as it sees them as optionals. An
// optional among them is needed only where `!` unwraps it.
std::vector<LiveLocals> find_needed_cells(const Flow& flow, const LocalSet& cells);

}  // namespace gai::lower
