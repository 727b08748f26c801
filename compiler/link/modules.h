// Small helpers for LLVM modules. A context serves one thread at a time, so a module reaches another thread
// as bitcode.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <llvm-c/Types.h>

namespace gai::link {

std::string name_of(LLVMValueRef value);
std::vector<LLVMValueRef> functions_of(LLVMModuleRef module);
// The function in `module` with the name and type of one in another module, declared if need be.
LLVMValueRef declare_in(LLVMModuleRef module, LLVMValueRef function);

enum class BitcodeBodies : uint8_t { AtOnce, OnDemand };

std::string to_bitcode(LLVMModuleRef module);
// The context owns the result, and `bitcode` must outlive it.
LLVMModuleRef read_bitcode(const std::string& bitcode, LLVMContextRef context, BitcodeBodies bodies);

// How many threads may compile one module.
size_t compiler_threads();

}  // namespace gai::link
