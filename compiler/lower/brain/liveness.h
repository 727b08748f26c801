// Backward liveness analysis over the graph of a `do`: which locals the rest of the block may use, from each
// of its resume points.
#pragma once

#include <set>
#include <vector>

#include "compiler/lower/brain/cell_fields.h"
#include "compiler/lower/brain/flow.h"

namespace gai::lower {

using LocalSet = std::set<check::LocalId>;

struct LiveLocals {
  PathSet while_waiting;
  PathSet once_ended;
};

// Adds all the locals that the code reads or assigns to.
void add_mentions(LocalSet& locals, const check::Expr& code);

// By node, those of `locals` whose values a reload has to carry over.
std::vector<LiveLocals> find_live_values(const check::Program& program, const Flow& flow,
                                         const LocalSet& locals);
// By node, the cells in `holders` that must not be gone. A `defer` needs none, as it sees them as optionals.
// An optional is needed only where `!` unwraps it. `exists` needs no cell, and nor does the code that it
// guards. A struct's field is needed where the block or a function names it, unless the block also asks
// whether that cell exists, and so expects it to go.
std::vector<LiveLocals> find_needed_cells(const check::Program& program, const Flow& flow,
                                          const LocalSet& holders);

}  // namespace gai::lower
