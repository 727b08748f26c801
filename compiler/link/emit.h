// The forms in which a module leaves the compiler. Each takes one that `optimise` made ready for the target.
#pragma once

#include <string>

#include <llvm-c/Types.h>

#include "compiler/link/target.h"

namespace gai::link {

std::string emit_ir(LLVMModuleRef module);

// These two lower the module in place, so a module serves for one call.
std::string emit_assembly(LLVMModuleRef module, const Target& target);
// The bytes of a position-independent ELF, COFF or Mach-O file. `largest_frame` gets the most stack that one
// function takes, or 0 if that is little.
std::string emit_object(LLVMModuleRef module, const Target& target, size_t* largest_frame = nullptr);

}  // namespace gai::link
