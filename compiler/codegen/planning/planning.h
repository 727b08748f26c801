// Planning, as the brain's code sees it: a table for each goal, and the planned clauses in the real world.
#pragma once

#include "compiler/codegen/body.h"
#include "compiler/lower/planning/relevance.h"

namespace gai::codegen {

uint32_t fact_count(const check::Program& program, check::ClassId type);
// How many of the type's facts come before this one.
uint32_t fact_number(const check::Program& program, check::ClassId type, std::optional<check::MemberId> fact);

// The address of the goal's abi::Domain.
Val domain_table(Generator& generator, const lower::CellType& type, const lower::Repertoire& repertoire,
                 const check::Option& goal);

// In both, the scope holds `self` with its Location, and the bindings. `facts` is the address of the cell's
// fact bits, and may be a null pointer only if its type has none.
// A `wants` or a `requires`.
Val emit_real_condition(Body& body, const Expr& condition, Val facts);
// Reads all that the action's `effects` need, then lands them: as `next` writes, and in `facts` at once.
void emit_real_effects(Body& body, const check::Action& action, Val facts);

}  // namespace gai::codegen
