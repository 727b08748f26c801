// Translates a domain's conditions and effects into abi::Terms, the expression trees in which the planner
// finds linear conditions and effects on counts.
#pragma once

#include "compiler/lower/planning/domain.h"

namespace gai::lower {

// Fills `Domain::terms` and each clause's `term`, once the variables have their final numbers. Constants that
// are no numbers, such as a table of recipes, become inputs of the goal.
void add_terms(const check::Program& program, Domain& domain, const Meter& meter);

}  // namespace gai::lower
