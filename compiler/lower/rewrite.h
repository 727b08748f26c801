// Rewrites of the code that iterations run. They use what LLVM cannot know: that code is pure, and that the
// world stands still while it runs. They are the same for every tier, and neither add a fault nor take one
// away, but for those of the step budget.
#pragma once

#include <functional>
#include <set>

#include "compiler/check/program.h"

namespace gai::lower {

// Moves a chain that has a name but one use to that use, where it needs no list.
void fuse_chains(check::Program& program);

// Turns what is the same for all cells into top-level lazy vals without a name.
void hoist_uniform_code(check::Program& program);

using Rewrite = std::function<const check::Expr*(const check::Expr*)>;

// The node with each operand rewritten; itself if none changed.
const check::Expr* with_operands(check::Program& program, const check::Expr* expr, const Rewrite& rewrite);

// Replaces each `update` block, handler, lazy val and function that an iteration can reach,
// after those that it reads or calls.
void rewrite_cell_code(check::Program& program, const Rewrite& rewrite);

// A plan may imagine another value for these, so their definitions cannot stand in for them.
std::set<check::MemberId> predicted_members(const check::Program& program);

}  // namespace gai::lower
