// The two pictures of a script. `only` keeps to one cell type or behaviour, and what that depends on.
#pragma once

#include <optional>

#include "compiler/check/program.h"
#include "compiler/source/sources.h"
#include "tools/graphviz/dot.h"

namespace gai::tools::graphviz {

// An arrow leads to each lazy val and result from all that it reads.
void draw_lazy_vals(const check::Program& program, std::optional<check::ClassId> only, Dot& dot);

// Arrows lead from state to the actions that require it and the goals that want it, from actions to the state
// that they set, and along each `do`.
void draw_brains(const check::Program& program, const source::Sources& sources,
                 std::optional<check::ClassId> only, Dot& dot);

}  // namespace gai::tools::graphviz
