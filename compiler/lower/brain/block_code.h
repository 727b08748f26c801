// Lowers a `do` to a state machine: builds its graph, finds the locals that it must keep, and makes a
// function of the code of each node.
#pragma once

#include "compiler/lower/brain/clauses.h"
#include "compiler/lower/planning/achievements.h"

namespace gai::lower {

// `offer` is the declaration that the block is written in, if that is an offer; else its parts are null.
BlockCode add_block(const Clauses& clauses, const check::Expr* body, TakenOffer offer,
                    Achievements& achievements);

// The fields of the owner's record that hold a cell which the code uses. Parts of the code may be null.
std::vector<CellPath> cells_used_by(const Clauses& clauses, const ir::Nodes& code);

}  // namespace gai::lower
