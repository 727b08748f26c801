// The abi::Brain of one cell type: its actions and options, with the addresses of their clauses.
#pragma once

#include "compiler/codegen/generator.h"

namespace gai::codegen {

Val brain_table(Generator& generator, const lower::CellType& type, const lower::BrainCode& code);

}  // namespace gai::codegen
