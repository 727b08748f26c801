#include "compiler/link/llvm_errors.h"

#include <llvm-c/Core.h>

#include "compiler/link/owned.h"

namespace gai::link {

ErrorCapture::ErrorCapture(LLVMContextRef context) : context_(context) {
  const auto note = [](LLVMDiagnosticInfoRef complaint, void* kept) {
    ErrorCapture& self = *static_cast<ErrorCapture*>(kept);
    const LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(complaint);
    if (severity == LLVMDSWarning)
      self.warnings_.push_back(take_message(LLVMGetDiagInfoDescription(complaint)));
    if (severity == LLVMDSError && self.first_error_.empty()) {
      self.first_error_ = take_message(LLVMGetDiagInfoDescription(complaint));
    }
  };
  LLVMContextSetDiagnosticHandler(context, note, this);
}

ErrorCapture::~ErrorCapture() { LLVMContextSetDiagnosticHandler(context_, nullptr, nullptr); }

}  // namespace gai::link
