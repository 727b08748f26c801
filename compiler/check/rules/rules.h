// Rules about the whole program, which are applied once all its code has types.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

// Infers the purity of each function, and holds each piece of code to its limit.
void check_purity(Context& cx);
// After `check_purity`: whether the code could be the value of a const.
bool is_constant(const Context& cx, const Expr& code);
// No lazy val, const or global depends on itself. This also puts the globals in order.
void check_value_cycles(Context& cx);
// No struct holds itself, or too much.
void check_struct_sizes(Context& cx);
// Edges and changes name nodes that exist, and vars can track their graphs.
void check_graph_uses(Context& cx);
// No action contains itself, and a plan can follow every cell that it changes.
void check_actions(Context& cx);

// The rest need a program that is free of errors.

// Turns `next p = p.without(x)` into `next p -= [x]`, so that it adds up with other writes.
void rewrite_removals(Context& cx);
// Gives each `update every` its `longest`.
void bound_intervals(Context& cx);
// Warns of goals that nothing serves.
void warn_of_idle_goals(Context& cx);
// Warns of a `tick` that can never run.
void warn_of_dead_ticks(Context& cx);
// Warns of a `next x = ...` that reads `x`, and so erases another block's write to it.
void warn_of_erased_writes(Context& cx);
// Warns of a step that writes what its option's `when` reads, and is not the last.
void warn_of_self_cancelling_options(Context& cx);

}  // namespace gai::check
