// Turns a freshly generated LLVM module into one that is ready for a target's back end.
#pragma once

#include <string>

#include <llvm-c/Types.h>

#include "compiler/link/target.h"

namespace gai::link {

// Verifies the module, fits it to the target, and hides all in it but the global variable `exported`. Throws
// Error if the module is not valid.
void prepare(LLVMModuleRef module, const Target& target, const std::string& exported);
// Runs LLVM's passes for the target's tier.
void run_passes(LLVMModuleRef module, const Target& target);
// `prepare`, and then `run_passes`.
void optimise(LLVMModuleRef module, const Target& target, const std::string& exported);

}  // namespace gai::link
