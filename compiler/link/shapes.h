// A function's shape is its code without its constants: numbers, columns, sites, tables and callees.
//
// The copies of a behaviour's function for each cell type have one shape, and an edit elsewhere in the script
// leaves a function's shape as it was. So one piece of machine code can serve all functions of a shape, if it
// reads the constants in which they differ from a table.
#pragma once

#include <span>
#include <vector>

#include <llvm-c/Types.h>

#include "compiler/link/digest.h"

namespace gai::link {

struct Shape {
  struct Use {
    LLVMValueRef instruction;
    unsigned operand;
  };

  struct Member {
    LLVMValueRef function;
    std::vector<LLVMValueRef> constants;  // one for each parameter
  };

  Digest digest{};  // equal for shapes that can share machine code, in any module
  size_t instruction_count = 0;
  std::vector<Use> parameters;  // the constants that come from the table, in the first member
  std::vector<Member> members;
};

// Throws UnwritableConstant.
std::vector<Shape> group_by_shape(std::span<const LLVMValueRef> functions);

// Makes the function that serves the shape, in another module of the same context. It takes the table as a
// first, `nest` parameter. The first member loses its body to it.
LLVMValueRef move_shape_to(LLVMModuleRef module, const Shape& shape);

}  // namespace gai::link
