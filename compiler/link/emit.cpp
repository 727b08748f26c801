#include "compiler/link/emit.h"

#include <llvm-c/Core.h>

#include "compiler/link/error.h"
#include "compiler/link/frames.h"
#include "compiler/link/llvm_errors.h"

namespace gai::link {
namespace {

std::string run_back_end(LLVMModuleRef module, const Target& target, LLVMCodeGenFileType type,
                         size_t* largest_frame, std::vector<std::string>* warnings = nullptr) {
  if (largest_frame != nullptr || warnings != nullptr) ask_for_frame_warnings(module);
  const ErrorCapture errors(LLVMGetModuleContext(module));
  char* message = nullptr;
  LLVMMemoryBufferRef buffer = nullptr;
  const bool is_refused =
      LLVMTargetMachineEmitToMemoryBuffer(target.machine(), module, type, &message, &buffer) != 0;
  const Owned<LLVMMemoryBufferRef, LLVMDisposeMemoryBuffer> owned(buffer);
  // After a complaint the back end goes on, and reports success for code that may be wrong.
  if (is_refused || !errors.first_error().empty()) {
    throw Error("cannot make code for " + target.triple() + ": " + take_message(message) +
                errors.first_error());
  }
  if (largest_frame != nullptr) *largest_frame = largest_frame_in(errors.warnings());
  if (warnings != nullptr) *warnings = errors.warnings();
  return {LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)};
}

}  // namespace

std::string emit_ir(LLVMModuleRef module) { return take_message(LLVMPrintModuleToString(module)); }

std::string emit_assembly(LLVMModuleRef module, const Target& target, size_t* largest_frame) {
  return run_back_end(module, target, LLVMAssemblyFile, largest_frame);
}

std::string emit_object(LLVMModuleRef module, const Target& target, size_t* largest_frame) {
  return run_back_end(module, target, LLVMObjectFile, largest_frame);
}

std::string emit_object_with_warnings(LLVMModuleRef module, const Target& target,
                                      std::vector<std::string>& warnings) {
  return run_back_end(module, target, LLVMObjectFile, nullptr, &warnings);
}

std::string emit_measured(LLVMModuleRef module, const Target& target, const std::string& table,
                          Artifact artifact) {
  const auto emit = artifact == Artifact::Assembly ? emit_assembly : emit_object;
  size_t largest_frame = 0;
  {
    const Owned<LLVMModuleRef, LLVMDisposeModule> copy(LLVMCloneModule(module));
    std::string bytes = emit(copy.get(), target, &largest_frame);
    // Small frames leave the table as it is, so the back end need not run again.
    if (largest_frame == 0 && artifact != Artifact::Ir) return bytes;
  }
  set_largest_frame(module, table, largest_frame);
  return artifact == Artifact::Ir ? emit_ir(module) : emit(module, target, nullptr);
}

}  // namespace gai::link
