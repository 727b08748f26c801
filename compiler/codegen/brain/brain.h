// The brain, as the rest of the stage sees it.
#pragma once

#include "compiler/codegen/body.h"

namespace gai::codegen {

// The address of the abi::Brain of a type that has options.
Val brain_table(Generator& generator, const lower::CellType& type);

// `doing(c)` and its kin.
Value emit_brain_query(Body& body, const Expr& expr);

}  // namespace gai::codegen
