#include "compiler/link/owned.h"

#include <llvm-c/Core.h>

namespace gai::link {

std::string take_message(char* message) {
  const Owned<char*, LLVMDisposeMessage> owned(message);
  return owned ? owned.get() : "";
}

std::string take_message(LLVMErrorRef error) {
  if (error == nullptr) return "";
  const Owned<char*, LLVMDisposeErrorMessage> owned(LLVMGetErrorMessage(error));
  return owned.get();
}

}  // namespace gai::link
