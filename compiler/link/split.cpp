#include "compiler/link/split.h"

#include <algorithm>
#include <string_view>
#include <unordered_set>
#include <utility>

#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>

#include "compiler/link/error.h"
#include "compiler/link/llvm_errors.h"
#include "compiler/link/modules.h"

namespace gai::link {
namespace {

// In instructions. A smaller piece takes as long to read from bitcode as compiling it apart saves.
constexpr size_t kSmallestPiece = 3'000;

// LLVM inlines no function of this size, unless it has only one call.
constexpr size_t kNeverInlined = 400;

using Functions = std::unordered_set<LLVMValueRef>;

bool has_attribute(LLVMValueRef function, std::string_view name) {
  const unsigned kind = LLVMGetEnumAttributeKindForName(name.data(), name.size());
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind) != nullptr;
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

// The instructions of the function and of all that it calls, leaving out the functions in `counted`.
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

}  // namespace

bool is_optimised_function(LLVMValueRef function) {
  return !LLVMIsDeclaration(function) && !has_attribute(function, "optnone");
}

Split::Split(LLVMModuleRef module, size_t most_pieces) {
  struct Root {
    LLVMValueRef function;
    size_t size = 0;
    size_t before = 0;  // the size of all up to its middle
  };
  std::vector<Root> roots;
  Functions counted;
  for (auto* function = LLVMGetFirstFunction(module); function != nullptr;
       function = LLVMGetNextFunction(function)) {
    if (!is_optimised_function(function) || !is_root(function)) continue;
    roots.push_back({function});
    counted.insert(function);
  }
  size_t total = 0;
  for (auto& [function, size, before] : roots) {
    size = new_size(function, counted);
    before = total + (size / 2);
    total += size;
  }
  if (total < 2 * kSmallestPiece) return;

  // Such a function may be inlined, but is defined elsewhere.
  for (const Root& root : roots) LLVMSetLinkage(root.function, LLVMAvailableExternallyLinkage);
  bitcode_ = to_bitcode(module);
  roots_.resize(std::min(most_pieces, total / kSmallestPiece));
  // Neighbouring roots share callees, so they stay together in batches. They also tend to be equally slow to
  // compile, so the batches are spread over the pieces.
  const size_t batches = std::max(roots_.size(), total / kSmallestPiece);
  std::vector<size_t> sizes(roots_.size());
  size_t piece = 0;
  size_t last_batch = 0;
  for (const Root& root : roots) {
    const size_t batch = root.before * batches / (total + 1);
    if (std::exchange(last_batch, batch) != batch) piece = std::ranges::min_element(sizes) - sizes.begin();
    sizes[piece] += root.size;
    roots_[piece].push_back(name_of(root.function));
  }
}

LLVMModuleRef Split::piece(size_t index, LLVMContextRef context) const {
  LLVMModuleRef module = read_bitcode(bitcode_, context, BitcodeBodies::OnDemand);
  for (auto* data = LLVMGetFirstGlobal(module); data != nullptr; data = LLVMGetNextGlobal(data)) {
    LLVMSetLinkage(data, LLVMPrivateLinkage);
  }
  for (const std::string& name : roots_[index]) {
    LLVMSetLinkage(LLVMGetNamedFunction(module, name.c_str()), LLVMExternalLinkage);
  }
  LLVMModuleRef piece = LLVMModuleCreateWithNameInContext("piece", context);
  const ErrorCapture errors(context);
  if (LLVMLinkModules2(piece, module) != 0)
    throw Error("internal error: the compiler cannot link its own code: " + errors.first_error());
  return piece;
}

}  // namespace gai::link
