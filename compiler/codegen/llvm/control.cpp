// The builder's blocks, branches and loops.
//
// Callers never ask whether the code before them has returned: after each terminator comes a filler block,
// which nothing reaches. Most stay empty, and those are dropped again.
#include <llvm-c/Core.h>

#include "compiler/codegen/llvm/builder.h"

namespace gai::codegen {

void LlvmBuilder::begin(Function function) {
  function_ = function.raw;
  filler_ = nullptr;
  LLVMPositionBuilderAtEnd(builder_, block("entry"));
}

void LlvmBuilder::finish() {
  leave_block();
  for (Block open = LLVMGetFirstBasicBlock(function_); open != nullptr; open = LLVMGetNextBasicBlock(open)) {
    if (LLVMGetBasicBlockTerminator(open) != nullptr) continue;
    LLVMPositionBuilderAtEnd(builder_, open);
    LLVMBuildUnreachable(builder_);
  }
  LLVMClearInsertionPosition(builder_);
  function_ = nullptr;
}

Block LlvmBuilder::block(const char* name) {
  return LLVMAppendBasicBlockInContext(unit_.context(), function_, name);
}

Block LlvmBuilder::current() const {
  filler_ = nullptr;
  return LLVMGetInsertBlock(builder_);
}

bool LlvmBuilder::is_in_empty_filler() const {
  return filler_ == LLVMGetInsertBlock(builder_) && LLVMGetFirstInstruction(filler_) == nullptr;
}

void LlvmBuilder::open_filler() {
  Block ended = LLVMGetInsertBlock(builder_);
  filler_ = block("unreached");
  LLVMMoveBasicBlockAfter(filler_, ended);
  LLVMPositionBuilderAtEnd(builder_, filler_);
}

void LlvmBuilder::leave_block() {
  if (is_in_empty_filler()) {
    LLVMDeleteBasicBlock(filler_);
  } else if (LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(builder_)) == nullptr) {
    LLVMBuildUnreachable(builder_);
  }
  filler_ = nullptr;
}

void LlvmBuilder::enter(Block block) {
  Block previous = LLVMGetInsertBlock(builder_);
  if (block == previous) return;
  // Blocks are laid out in the order of building, which is the order of the source.
  if (block != LLVMGetEntryBasicBlock(function_)) LLVMMoveBasicBlockAfter(block, previous);
  leave_block();
  LLVMPositionBuilderAtEnd(builder_, block);
}

void LlvmBuilder::jump(Block target) {
  if (is_in_empty_filler()) return;
  LLVMBuildBr(builder_, target);
  open_filler();
}

void LlvmBuilder::branch(Val condition, Block then, Block otherwise, Likely likely) {
  LLVMValueRef instruction = LLVMBuildCondBr(builder_, condition.raw, then, otherwise);
  if (likely != Likely::Unknown && has_hints_) {
    constexpr std::string_view kKind = "branch_weights";
    constexpr int kOften = 2000;  // As for __builtin_expect.
    add_metadata(
        instruction, "prof",
        {LLVMMDStringInContext(unit_.context(), kKind.data(), kKind.size()),
         i32(likely == Likely::True ? kOften : 1).raw, i32(likely == Likely::True ? 1 : kOften).raw});
  }
  open_filler();
}

void LlvmBuilder::ret(Val value) {
  if (is_in_empty_filler()) return;
  LLVMBuildRet(builder_, value.raw);
  open_filler();
}

void LlvmBuilder::when(Val condition, const std::function<void()>& then,
                       const std::function<void()>& otherwise, Likely likely) {
  Block then_block = block("then");
  Block after = block("after");
  Block else_block = otherwise ? block("else") : after;
  branch(condition, then_block, else_block, likely);
  enter(then_block);
  then();
  jump(after);
  if (otherwise) {
    enter(else_block);
    otherwise();
    jump(after);
  }
  enter(after);
}

std::vector<Val> LlvmBuilder::choose(Val condition, const Side& then, const Side& otherwise, Likely likely) {
  Block starts[] = {block("then"), block("else")};
  Block ends[] = {block("then_done"), block("else_done")};
  Block after = block("after");
  std::vector<Val> sides[2];
  branch(condition, starts[0], starts[1], likely);
  for (const int side : {0, 1}) {
    enter(starts[side]);
    sides[side] = side == 0 ? then() : otherwise();
    jump(ends[side]);
  }
  // Only now is it known which values must become vectors.
  for (const int side : {0, 1}) {
    enter(ends[side]);
    for (size_t i = 0; i < sides[side].size(); ++i) {
      if (sides[1 - side][i].is_varying()) sides[side][i] = varying(sides[side][i]);
    }
    jump(after);
  }
  enter(after);
  std::vector<Val> results;
  for (size_t i = 0; i < sides[0].size(); ++i) {
    LLVMValueRef values[] = {sides[0][i].raw, sides[1][i].raw};
    results.push_back({this, LLVMBuildPhi(builder_, LLVMTypeOf(values[0]), "")});
    LLVMAddIncoming(results.back().raw, values, ends, 2);
  }
  return results;
}

void LlvmBuilder::count(Val from, Val to, const std::function<void(Val index, Block next)>& body) {
  Block before = current();
  Block head = block("count");
  Block first = block("each");
  Block next = block("next");
  Block after = block("counted");
  jump(head);

  enter(head);
  const Val index{this, LLVMBuildPhi(builder_, llvm_type(Scalar::I32), "index")};
  branch(index < to, first, after);

  enter(first);
  body(index, next);
  jump(next);

  enter(next);
  LLVMValueRef values[] = {from.raw, LLVMBuildNSWAdd(builder_, index.raw, i32(1).raw, "")};
  Block sources[] = {before, next};
  LLVMAddIncoming(index.raw, values, sources, 2);
  jump(head);
  enter(after);
}

}  // namespace gai::codegen
