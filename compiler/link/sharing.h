// Compiles code that is not optimised, once for each shape (shapes.h) in the whole process.
//
// Machine code for a shape refers to nothing of any module. So while a module that uses it is loaded, later
// modules use it too, and the back end sees only what an edit has changed.
#pragma once

#include <span>

#include <llvm-c/Types.h>

#include "compiler/link/machine_code.h"

namespace gai::link {

// Makes an image of `exported` and all that it reaches. Of the functions, `imported` are the function table
// of a library that the caller puts in the result's first place, which is left null for it, and `shared` are
// compiled here. This uses up their module, unless it throws UnwritableConstant.
MachineCode compile_shared(LLVMValueRef exported, std::span<const LLVMValueRef> shared,
                           std::span<const LLVMValueRef> imported);

// Loads a library, and offers its shared functions to later modules for as long as it lives.
SharedLibrary load_for_sharing(Library::Contents contents);

}  // namespace gai::link
