#include "compiler/link/frames.h"

#include <algorithm>
#include <charconv>
#include <string_view>

#include <llvm-c/Core.h>

namespace gai::link {

void ask_for_frame_warnings(LLVMModuleRef module) {
  constexpr const char* kLargestSmallFrame = "4096";
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function != nullptr;
       function = LLVMGetNextFunction(function)) {
    if (LLVMIsDeclaration(function) == 0)
      LLVMAddTargetDependentFunctionAttr(function, "warn-stack-size", kLargestSmallFrame);
  }
}

size_t largest_frame_in(std::span<const std::string> warnings) {
  constexpr std::string_view kLead = "stack frame size (";
  size_t largest = 0;
  for (const std::string& text : warnings) {
    const size_t lead = text.find(kLead);
    size_t bytes = 0;
    if (lead != std::string::npos)
      std::from_chars(text.data() + lead + kLead.size(), text.data() + text.size(), bytes);
    largest = std::max(largest, bytes);
  }
  return largest;
}

}  // namespace gai::link
