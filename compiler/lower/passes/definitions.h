// What the passes over definitions share. A definition is code as the script declares it: an `update` block,
// a handler, a lazy val or a function, before it is specialised for the cell types that have it.
#pragma once

#include <set>

#include "compiler/ir/rewrite.h"

namespace gai::lower {

// Replaces each definition that an iteration can reach, after those that it reads or calls.
void rewrite_definitions(check::Program& program, const ir::Rewrite& rewrite);

// The same definitions, and the lazy vals that hoisting has added, as functions for the verifier.
ir::Module definitions_of(check::Program& program);

// The lazy vals whose definitions cannot stand in for a read of them, since a plan may imagine another value.
std::set<check::MemberId> replaceable_members(const check::Program& program);

}  // namespace gai::lower
