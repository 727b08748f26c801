#include "compiler/link/frames.h"

#include <algorithm>
#include <charconv>
#include <string_view>
#include <vector>

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include "compiler/link/error.h"
#include "runtime/abi/module.h"

namespace gai::link {

void ask_for_frame_warnings(LLVMModuleRef module) {
  const std::string limit = std::to_string(kLargestSmallFrame);
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function != nullptr;
       function = LLVMGetNextFunction(function)) {
    if (LLVMIsDeclaration(function) == 0)
      LLVMAddTargetDependentFunctionAttr(function, "warn-stack-size", limit.c_str());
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

size_t frame_of(const std::string& function, std::span<const std::string> warnings) {
  const std::string quoted = "'" + function + "'";
  const auto found = std::ranges::find_if(
      warnings, [&](const std::string& text) { return text.find(quoted) != std::string::npos; });
  return found != warnings.end() ? largest_frame_in({found, 1}) : 0;
}

void set_largest_frame(LLVMModuleRef module, const std::string& table, size_t bytes) {
  LLVMValueRef global = LLVMGetNamedGlobal(module, table.c_str());
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  std::vector<LLVMValueRef> fields(LLVMCountStructElementTypes(type));
  for (unsigned i = 0; i < fields.size(); ++i)
    fields[i] = LLVMGetAggregateElement(LLVMGetInitializer(global), i);

  // Only 32-bit fields come before it, so its offset is the same on every target.
  constexpr size_t kOffset = offsetof(abi::Module, largest_frame);
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
  const unsigned index = LLVMElementAtOffset(layout, type, kOffset);
  LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetModuleContext(module));
  if (LLVMOffsetOfElement(layout, type, index) != kOffset || LLVMTypeOf(fields[index]) != word)
    throw Error("internal error: the module's table has no field for its largest frame");
  fields[index] = LLVMConstInt(word, std::min<size_t>(bytes, UINT32_MAX), 0);
  LLVMSetInitializer(global, LLVMConstNamedStruct(type, fields.data(), static_cast<unsigned>(fields.size())));
}

}  // namespace gai::link
