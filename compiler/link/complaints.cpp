#include "compiler/link/complaints.h"

#include <llvm-c/Core.h>

#include "compiler/link/owned.h"

namespace gai::link {

Complaints::Complaints(LLVMContextRef context) : context_(context) {
  const auto note = [](LLVMDiagnosticInfoRef complaint, void* kept) {
    std::string& first = *static_cast<std::string*>(kept);
    if (first.empty() && LLVMGetDiagInfoSeverity(complaint) == LLVMDSError) {
      first = take_message(LLVMGetDiagInfoDescription(complaint));
    }
  };
  LLVMContextSetDiagnosticHandler(context, note, &first_error_);
}

Complaints::~Complaints() { LLVMContextSetDiagnosticHandler(context_, nullptr, nullptr); }

}  // namespace gai::link
