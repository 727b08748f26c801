#include "compiler/link/emit.h"

#include <llvm-c/Core.h>

#include "compiler/link/error.h"

namespace gai::link {
namespace {

std::string run_back_end(LLVMModuleRef module, const Target& target, LLVMCodeGenFileType type) {
  char* message = nullptr;
  LLVMMemoryBufferRef buffer = nullptr;
  if (LLVMTargetMachineEmitToMemoryBuffer(target.machine(), module, type, &message, &buffer)) {
    throw Error("cannot make code for " + target.triple() + ": " + take_message(message));
  }
  const Owned<LLVMMemoryBufferRef, LLVMDisposeMemoryBuffer> owned(buffer);
  return {LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)};
}

}  // namespace

std::string emit_ir(LLVMModuleRef module) { return take_message(LLVMPrintModuleToString(module)); }

std::string emit_assembly(LLVMModuleRef module, const Target& target) {
  return run_back_end(module, target, LLVMAssemblyFile);
}

std::string emit_object(LLVMModuleRef module, const Target& target) {
  return run_back_end(module, target, LLVMObjectFile);
}

}  // namespace gai::link
