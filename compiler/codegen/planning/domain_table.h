// The abi::Domain of a goal: its variables, where their values come from, and its rules.
#pragma once

#include "compiler/codegen/generator.h"

namespace gai::codegen {

Val domain_table(Generator& generator, const lower::CellType& type, const lower::GoalCode& code);

}  // namespace gai::codegen
