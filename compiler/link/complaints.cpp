#include "compiler/link/complaints.h"

#include <llvm-c/Core.h>

#include "compiler/link/owned.h"

namespace gai::link {

Complaints::Complaints(LLVMContextRef context) : context_(context) {
  const auto note = [](LLVMDiagnosticInfoRef complaint, void* kept) {
    Complaints& self = *static_cast<Complaints*>(kept);
    const LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(complaint);
    if (severity == LLVMDSWarning)
      self.warnings_.push_back(take_message(LLVMGetDiagInfoDescription(complaint)));
    if (severity == LLVMDSError && self.first_error_.empty()) {
      self.first_error_ = take_message(LLVMGetDiagInfoDescription(complaint));
    }
  };
  LLVMContextSetDiagnosticHandler(context, note, this);
}

Complaints::~Complaints() { LLVMContextSetDiagnosticHandler(context_, nullptr, nullptr); }

}  // namespace gai::link
