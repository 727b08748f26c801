#include "compiler/link/emit.h"

#include <llvm-c/Core.h>

#include "compiler/link/complaints.h"
#include "compiler/link/error.h"

namespace gai::link {
namespace {

std::string run_back_end(LLVMModuleRef module, const Target& target, LLVMCodeGenFileType type) {
  const Complaints complaints(LLVMGetModuleContext(module));
  char* message = nullptr;
  LLVMMemoryBufferRef buffer = nullptr;
  const bool is_refused =
      LLVMTargetMachineEmitToMemoryBuffer(target.machine(), module, type, &message, &buffer) != 0;
  const Owned<LLVMMemoryBufferRef, LLVMDisposeMemoryBuffer> owned(buffer);
  // After a complaint the back end goes on, and reports success for code that may be wrong.
  if (is_refused || !complaints.first_error().empty()) {
    throw Error("cannot make code for " + target.triple() + ": " + take_message(message) +
                complaints.first_error());
  }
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
