// Rules about the whole program, which are applied once all its code has types.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

// Infers the purity of each function, and holds each piece of code to its limit.
void check_purity(Context& cx);
// No lazy val, const or global depends on itself. This also puts the globals in order.
void check_value_cycles(Context& cx);
// No struct holds itself, or too much.
void check_struct_sizes(Context& cx);
// Edges and changes name nodes that exist, and vars can track their graphs.
void check_graph_uses(Context& cx);
// No action contains itself, and a plan can follow every cell that it changes.
void check_actions(Context& cx);
// Warns of goals that nothing serves. The program has to be free of errors.
void warn_of_idle_goals(Context& cx);

}  // namespace gai::check
