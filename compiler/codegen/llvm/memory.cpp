// The builder's loads and stores, and what it tells the optimiser about them.
#include <algorithm>
#include <bit>

#include <llvm-c/Core.h>

#include "compiler/codegen/llvm/builder.h"

namespace gai::codegen {
namespace {

// LLVM hoists a load only if it knows the pointer to be aligned as well as readable.
uint64_t promised_alignment(uint64_t readable) { return std::min<uint64_t>(std::bit_floor(readable), 8); }

LLVMValueRef metadata_tuple(LLVMContextRef context, std::vector<LLVMValueRef> operands) {
  return LLVMMDNodeInContext(context, operands.data(), operands.size());
}

LLVMValueRef metadata_string(LLVMContextRef context, const std::string& text) {
  return LLVMMDStringInContext(context, text.data(), text.size());
}

// To LLVM's type-based alias analysis, regions are unrelated types.
LLVMValueRef make_region_tag(LLVMContextRef context, uint32_t region) {
  LLVMValueRef offset = LLVMConstNull(LLVMInt64TypeInContext(context));
  LLVMValueRef root = metadata_tuple(context, {metadata_string(context, "gai")});
  LLVMValueRef name = metadata_string(context, "region " + std::to_string(region));
  LLVMValueRef type = metadata_tuple(context, {name, root, offset});
  return metadata_tuple(context, {type, type, offset});
}

void attach_metadata(LLVMContextRef context, LLVMValueRef instruction, std::string_view kind,
                     LLVMValueRef node) {
  LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(context, kind.data(), kind.size()), node);
}

}  // namespace

void LlvmBuilder::add_metadata(LLVMValueRef instruction, std::string_view kind,
                               std::vector<LLVMValueRef> operands) {
  if (!has_hints_) return;
  attach_metadata(unit_.context(), instruction, kind, metadata_tuple(unit_.context(), std::move(operands)));
}

void LlvmBuilder::describe(LLVMValueRef instruction, Scalar type, Access access) {
  if (LLVMIsACallInst(instruction) == nullptr) LLVMSetAlignment(instruction, size_of(type));
  if (!has_hints_) return;
  if (access.invariant && LLVMIsALoadInst(instruction) != nullptr)
    add_metadata(instruction, "invariant.load", {});
  if (access.region == 0) return;
  LLVMValueRef& tag = region_tags_[access.region];
  if (tag == nullptr) tag = make_region_tag(unit_.context(), access.region);
  attach_metadata(unit_.context(), instruction, "tbaa", tag);
}

void LlvmBuilder::set_readable(unsigned parameter, uint64_t bytes) {
  if (bytes == 0 || !has_hints_) return;
  add_attribute(function_, parameter + 1, "dereferenceable", bytes);
  add_attribute(function_, parameter + 1, "align", promised_alignment(bytes));
}

Val LlvmBuilder::allocate(LLVMTypeRef type, unsigned alignment) {
  Block here = LLVMGetInsertBlock(builder_);
  Block entry = LLVMGetEntryBasicBlock(function_);
  LLVMPositionBuilder(builder_, entry, LLVMGetFirstInstruction(entry));
  LLVMValueRef slot = LLVMBuildAlloca(builder_, type, "");
  LLVMSetAlignment(slot, alignment);
  LLVMPositionBuilderAtEnd(builder_, here);
  return {this, slot};
}

Val LlvmBuilder::stack(Scalar type) { return allocate(llvm_type(type_in_memory(type)), size_of(type)); }
Val LlvmBuilder::stack_bytes(uint32_t size) {
  return allocate(LLVMArrayType2(llvm_type(Scalar::I8), size), 8);
}
Val LlvmBuilder::stack_address() { return reinterpret(stack(Scalar::I8), Scalar::I64); }

Val LlvmBuilder::offset(Val pointer, int64_t bytes) {
  if (bytes == 0) return pointer;
  // A gather is fastest from one base and one vector of indices.
  if (pointer.is_varying() && LLVMIsAGetElementPtrInst(pointer.raw) != nullptr) {
    const Val base = offset({this, LLVMGetOperand(pointer.raw, 0)}, bytes);
    LLVMValueRef index = LLVMGetOperand(pointer.raw, 1);
    return {this, LLVMBuildGEP2(builder_, LLVMGetGEPSourceElementType(pointer.raw), base.raw, &index, 1, "")};
  }
  return element(pointer, i64(static_cast<uint64_t>(bytes)), 1);
}

Val LlvmBuilder::element(Val pointer, Val index, uint32_t stride) {
  if (index.is_varying() && stride == 12) return element(pointer, index * convert(i32(3), index.type()), 4);
  LLVMTypeRef byte = llvm_type(Scalar::I8);
  LLVMTypeRef type = stride == 1 ? byte : LLVMArrayType2(byte, stride);
  LLVMValueRef wide = convert(index, Scalar::I64).raw;
  return {this, LLVMBuildInBoundsGEP2(builder_, type, pointer.raw, &wide, 1, "")};
}

Val LlvmBuilder::load(Scalar type, Val pointer, Access access) {
  if (pointer.is_varying()) return load_where(boolean(true), type, pointer, access);
  LLVMValueRef loaded = LLVMBuildLoad2(builder_, llvm_type(type_in_memory(type)), pointer.raw, "");
  describe(loaded, type, access);
  if (type == Scalar::Bool && access.region != 0) add_metadata(loaded, "range", {i8(0).raw, i8(2).raw});
  return convert({this, loaded}, type);
}

Val LlvmBuilder::load_pointer(Val pointer, uint64_t readable, Access access) {
  const Val loaded = load(Scalar::Pointer, pointer, access);
  if (readable > 0 && has_hints_) {
    add_metadata(loaded.raw, "dereferenceable", {i64(readable).raw});
    add_metadata(loaded.raw, "align", {i64(promised_alignment(readable)).raw});
  }
  return loaded;
}

void LlvmBuilder::store(Val value, Val pointer, Access access) {
  const Val stored = convert(value, type_in_memory(value.type()));
  describe(LLVMBuildStore(builder_, stored.raw, pointer.raw), value.type(), access);
}

void LlvmBuilder::copy(Val to, Val from, Val bytes) {
  LLVMBuildMemCpy(builder_, to.raw, 1, from.raw, 1, bytes.raw);
}
void LlvmBuilder::clear(Val to, Val bytes) { LLVMBuildMemSet(builder_, to.raw, i8(0).raw, bytes.raw, 1); }

Val LlvmBuilder::load_acquire(Val pointer) {
  const Val loaded = load(Scalar::I64, pointer);
  LLVMSetOrdering(loaded.raw, LLVMAtomicOrderingAcquire);
  return loaded;
}

void LlvmBuilder::store_release(Val value, Val pointer) {
  store(value, pointer);
  LLVMSetOrdering(LLVMGetLastInstruction(LLVMGetInsertBlock(builder_)), LLVMAtomicOrderingRelease);
}

Val LlvmBuilder::compare_and_swap(Val pointer, Val expected, Val desired) {
  LLVMValueRef outcome =
      LLVMBuildAtomicCmpXchg(builder_, pointer.raw, expected.raw, desired.raw,
                             LLVMAtomicOrderingAcquireRelease, LLVMAtomicOrderingAcquire, false);
  return {this, LLVMBuildExtractValue(builder_, outcome, 1, "")};
}

}  // namespace gai::codegen
