// The forms in which a module leaves the compiler. Each takes one that `optimise` made ready for the target.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <llvm-c/Types.h>

#include "compiler/link/target.h"

namespace gai::link {

std::string emit_ir(LLVMModuleRef module);

// These two lower the module in place, so a module serves for one call. `largest_frame` gets the most stack
// that one function takes, or 0 if that is little.
std::string emit_assembly(LLVMModuleRef module, const Target& target, size_t* largest_frame = nullptr);
// The bytes of a position-independent ELF, COFF or Mach-O file.
std::string emit_object(LLVMModuleRef module, const Target& target, size_t* largest_frame = nullptr);
// The same, with the back end's warnings, which frames.h can read.
std::string emit_object_with_warnings(LLVMModuleRef module, const Target& target,
                                      std::vector<std::string>& warnings);

enum class Artifact : uint8_t { Object, Assembly, Ir };

// For a module that is built ahead of time. Its abi::Module, the global `table`, gets its `largest_frame`.
std::string emit_measured(LLVMModuleRef module, const Target& target, const std::string& table,
                          Artifact artifact);

}  // namespace gai::link
