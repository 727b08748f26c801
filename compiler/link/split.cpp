#include "compiler/link/split.h"

#include <algorithm>
#include <string_view>
#include <unordered_set>

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>

#include "compiler/link/complaints.h"
#include "compiler/link/error.h"
#include "compiler/link/owned.h"

namespace gai::link {
namespace {

// In instructions. Below this, reading a piece back costs as much as it saves.
constexpr size_t kSmallestPiece = 3'000;

using MemoryBuffer = Owned<LLVMMemoryBufferRef, LLVMDisposeMemoryBuffer>;

// LLVM inlines no function of this size, unless it has only one call.
constexpr size_t kNeverInlined = 400;

using Functions = std::unordered_set<LLVMValueRef>;

bool has_attribute(LLVMValueRef function, std::string_view name) {
  const unsigned kind = LLVMGetEnumAttributeKindForName(name.data(), name.size());
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind) != nullptr;
}

bool is_optimised_function(LLVMValueRef function) {
  return !LLVMIsDeclaration(function) && !has_attribute(function, "optnone");
}

template <typename Visit>
size_t count_instructions(LLVMValueRef function, const Visit& visit_callee) {
  size_t size = 0;
  for (auto* block = LLVMGetFirstBasicBlock(function); block != nullptr;
       block = LLVMGetNextBasicBlock(block)) {
    for (auto* step = LLVMGetFirstInstruction(block); step != nullptr; step = LLVMGetNextInstruction(step)) {
      ++size;
      if (LLVMIsACallInst(step) != nullptr) visit_callee(LLVMGetCalledValue(step));
    }
  }
  return size;
}

bool is_root(LLVMValueRef function) {
  size_t calls = 0;
  for (LLVMUseRef use = LLVMGetFirstUse(function); use != nullptr; use = LLVMGetNextUse(use), ++calls) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAInstruction(user) == nullptr) return true;
    if (!is_optimised_function(LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)))) return true;
  }
  return (calls > 0 && has_attribute(function, "noinline")) ||
         (calls > 1 && count_instructions(function, [](LLVMValueRef /*callee*/) {}) > kNeverInlined);
}

// Of the function and of those that it calls, but for the ones that were counted before.
size_t new_size(LLVMValueRef root, Functions& counted) {
  size_t size = 0;
  for (std::vector<LLVMValueRef> open{root}; !open.empty();) {
    LLVMValueRef function = open.back();
    open.pop_back();
    size += count_instructions(function, [&](LLVMValueRef callee) {
      if (LLVMIsAFunction(callee) != nullptr && counted.insert(callee).second) open.push_back(callee);
    });
  }
  return size;
}

std::string name_of(LLVMValueRef value) {
  size_t length = 0;
  const char* name = LLVMGetValueName2(value, &length);
  return {name, length};
}

}  // namespace

Split::Split(LLVMModuleRef module, size_t most_pieces) {
  std::vector<std::pair<LLVMValueRef, size_t>> roots;  // with the size of all before the middle of each
  Functions counted;
  for (auto* function = LLVMGetFirstFunction(module); function != nullptr;
       function = LLVMGetNextFunction(function)) {
    if (!is_optimised_function(function) || !is_root(function)) continue;
    roots.emplace_back(function, 0);
    counted.insert(function);
  }
  size_t total = 0;
  for (auto& [function, before] : roots) {
    const size_t size = new_size(function, counted);
    before = total + (size / 2);
    total += size;
  }
  if (total < 2 * kSmallestPiece) return;

  // Such a function may be inlined, but is defined elsewhere.
  for (const auto& [function, before] : roots) LLVMSetLinkage(function, LLVMAvailableExternallyLinkage);
  const MemoryBuffer written(LLVMWriteBitcodeToMemoryBuffer(module));
  bitcode_.assign(LLVMGetBufferStart(written.get()), LLVMGetBufferSize(written.get()));
  roots_.resize(std::min(most_pieces, total / kSmallestPiece));
  for (const auto& [function, before] : roots)
    roots_[before * roots_.size() / (total + 1)].push_back(name_of(function));
}

LLVMModuleRef Split::piece(size_t index, LLVMContextRef context) const {
  const MemoryBuffer buffer(
      LLVMCreateMemoryBufferWithMemoryRange(bitcode_.data(), bitcode_.size(), "piece", 0));
  const Complaints complaints(context);
  LLVMContextSetDiscardValueNames(context, 1);
  LLVMModuleRef module = nullptr;
  if (LLVMParseBitcodeInContext2(context, buffer.get(), &module)) {
    throw Error("internal error: the compiler cannot read its own code: " + complaints.first_error());
  }
  for (auto* data = LLVMGetFirstGlobal(module); data != nullptr; data = LLVMGetNextGlobal(data)) {
    LLVMSetLinkage(data, LLVMPrivateLinkage);
  }
  for (const std::string& name : roots_[index]) {
    LLVMSetLinkage(LLVMGetNamedFunction(module, name.c_str()), LLVMExternalLinkage);
  }
  return module;
}

}  // namespace gai::link
