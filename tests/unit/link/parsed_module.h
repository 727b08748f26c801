// An LLVM module from its text.
#pragma once

#include <stdexcept>
#include <string>

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>

#include "compiler/link/owned.h"

namespace gai::link {

class ParsedModule {
 public:
  explicit ParsedModule(const std::string& text) {
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(text.data(), text.size(), "test");
    char* message = nullptr;
    if (LLVMParseIRInContext(context_.get(), buffer, &module_, &message)) {
      throw std::invalid_argument(take_message(message));
    }
  }

  LLVMModuleRef get() const { return module_; }

 private:
  Owned<LLVMContextRef, LLVMContextDispose> context_{LLVMContextCreate()};
  LLVMModuleRef module_ = nullptr;  // Freed with its context.
};

}  // namespace gai::link
