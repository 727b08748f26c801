// Turns freshly generated IR into IR that is ready for one target.
#pragma once

#include <string>

#include <llvm-c/Types.h>

#include "compiler/link/target.h"

namespace gai::link {

// Verifies the module, hides all in it but the global variable `exported`, and runs the passes of the
// target's tier. Throws Error if the module is not valid.
void optimise(LLVMModuleRef module, const Target& target, const std::string& exported);

}  // namespace gai::link
