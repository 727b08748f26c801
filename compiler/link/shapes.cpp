#include "compiler/link/shapes.h"

#include <string>
#include <string_view>
#include <unordered_map>

#include <llvm-c/Core.h>
#include <llvm/ADT/DenseMap.h>

#include "compiler/link/image.h"
#include "compiler/link/modules.h"
#include "compiler/link/owned.h"

namespace gai::link {
namespace {

std::string_view bytes_of_words(const std::vector<uint64_t>& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint64_t)};
}

bool is_declared_function(LLVMValueRef value) {
  return LLVMIsAFunction(value) != nullptr && LLVMIsDeclaration(value) != 0;
}

// Spells a function as words that mean the same in any context, and lists the constants that it leaves out.
// Hints to the optimiser are left out too, as shared code is never optimised.
class ShapeReader {
 public:
  void read(LLVMValueRef function) {
    words.clear();
    uses.clear();
    constants.clear();
    locals_.clear();
    instruction_count = 0;
    add_type(LLVMGlobalGetValueType(function));
    for (auto* parameter = LLVMGetFirstParam(function); parameter != nullptr;
         parameter = LLVMGetNextParam(parameter))
      add_local(parameter);
    for (auto* block = LLVMGetFirstBasicBlock(function); block != nullptr;
         block = LLVMGetNextBasicBlock(block)) {
      add_local(LLVMBasicBlockAsValue(block));
      for (auto* step = LLVMGetFirstInstruction(block); step != nullptr; step = LLVMGetNextInstruction(step))
        add_instruction(step);
    }
  }

  std::vector<uint64_t> words;
  std::vector<Shape::Use> uses;
  std::vector<LLVMValueRef> constants;
  size_t instruction_count = 0;

 private:
  enum class Operand : uint8_t { Local, LeftOut, Spelled };

  void add(uint64_t word) { words.push_back(word); }
  void add(Operand kind, uint64_t number) { add((number << 2U) | static_cast<uint64_t>(kind)); }

  // Locals are numbered as they are first met, which may be before their definition.
  void add_local(LLVMValueRef value) {
    add(Operand::Local, locals_.try_emplace(value, locals_.size()).first->second);
  }

  uint64_t hash_of(LLVMTypeRef type) {
    const auto [known, is_new] = spellings_.try_emplace(type);
    if (is_new) known->second = std::hash<std::string>{}(take_message(LLVMPrintTypeToString(type)));
    return known->second;
  }

  void add_type(LLVMTypeRef type) { add(hash_of(type)); }

  void add_spelled(LLVMValueRef constant) {
    const auto [known, is_new] = spellings_.try_emplace(constant);
    if (is_new) {
      const bool is_function = is_declared_function(constant);
      const std::string text =
          is_function ? name_of(constant) : take_message(LLVMPrintValueToString(constant));
      if (!is_function && text.find('@') != std::string::npos) throw UnwritableConstant();
      known->second = std::hash<std::string>{}(text);
    }
    add(Operand::Spelled, known->second);
  }

  void add_instruction(LLVMValueRef step) {
    ++instruction_count;
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(step);
    const auto count = static_cast<unsigned>(LLVMGetNumOperands(step));
    add((uint64_t{count} << 32U) | opcode);
    add_local(step);
    add_type(LLVMTypeOf(step));
    add_details(step, opcode);
    const bool needs_immediates = opcode == LLVMAlloca || opcode == LLVMSwitch ||
                                  (opcode == LLVMGetElementPtr && count > 2) ||
                                  (opcode == LLVMCall && is_declared_function(LLVMGetCalledValue(step)));
    for (unsigned i = 0; i < count; ++i) add_operand({step, i}, needs_immediates);
  }

  void add_operand(Shape::Use use, bool needs_immediate) {
    LLVMValueRef value = LLVMGetOperand(use.instruction, use.operand);
    switch (LLVMGetValueKind(value)) {
      case LLVMInstructionValueKind:
      case LLVMArgumentValueKind:
      case LLVMBasicBlockValueKind: return add_local(value);
      case LLVMConstantIntValueKind:
        if (needs_immediate || LLVMGetIntTypeWidth(LLVMTypeOf(value)) == 1) return add_spelled(value);
        break;
      case LLVMFunctionValueKind:
        if (is_declared_function(value)) return add_spelled(value);
        break;
      case LLVMConstantFPValueKind:
      case LLVMConstantPointerNullValueKind:
      case LLVMConstantExprValueKind:
      case LLVMGlobalVariableValueKind: break;
      default: return add_spelled(value);
    }
    add(Operand::LeftOut, hash_of(LLVMTypeOf(value)));
    uses.push_back(use);
    constants.push_back(value);
  }

  // What an instruction holds besides its type and its operands.
  void add_details(LLVMValueRef step, LLVMOpcode opcode) {
    switch (opcode) {
      case LLVMLoad:
      case LLVMStore:
        return add((uint64_t{LLVMGetAlignment(step)} << 8U) | (LLVMGetOrdering(step) << 1U) |
                   static_cast<unsigned>(LLVMGetVolatile(step)));
      case LLVMAlloca: add(LLVMGetAlignment(step)); return add_type(LLVMGetAllocatedType(step));
      case LLVMGetElementPtr: add(LLVMIsInBounds(step)); return add_type(LLVMGetGEPSourceElementType(step));
      case LLVMCall: return add_type(LLVMGetCalledFunctionType(step));
      case LLVMICmp: return add(LLVMGetICmpPredicate(step));
      case LLVMFCmp: return add(LLVMGetFCmpPredicate(step));
      case LLVMAdd:
      case LLVMSub:
      case LLVMMul:
      case LLVMShl: return add((2 * LLVMGetNSW(step)) + LLVMGetNUW(step));
      case LLVMAtomicCmpXchg:
        add(LLVMGetCmpXchgSuccessOrdering(step));
        return add(LLVMGetCmpXchgFailureOrdering(step));
      case LLVMAtomicRMW: add(LLVMGetAtomicRMWBinOp(step)); return add(LLVMGetOrdering(step));
      case LLVMPHI:
        for (unsigned i = 0; i < LLVMCountIncoming(step); ++i)
          add_local(LLVMBasicBlockAsValue(LLVMGetIncomingBlock(step, i)));
        return;
      case LLVMExtractValue:
      case LLVMInsertValue:
        for (const unsigned index : std::span(LLVMGetIndices(step), LLVMGetNumIndices(step))) add(index);
        return;
      case LLVMShuffleVector:
        for (unsigned i = 0; i < LLVMGetNumMaskElements(step); ++i) add(LLVMGetMaskValue(step, i));
        return;
      default: return;
    }
  }

  llvm::DenseMap<void*, uint64_t> locals_;
  llvm::DenseMap<void*, uint64_t> spellings_;  // of types and constants
};

// Whether a constant may stay in the code, if all members have it: zeros, ones and the offsets of fields.
// They are most of all constants, and few edits change them.
bool is_stable(LLVMValueRef constant, LLVMValueRef user) {
  if (LLVMIsNull(constant) != 0) return true;
  if (LLVMIsAConstantInt(constant) == nullptr) return false;
  return LLVMConstIntGetZExtValue(constant) == 1 ||
         (LLVMIsAGetElementPtrInst(user) != nullptr &&
          LLVMGetTypeKind(LLVMGetGEPSourceElementType(user)) == LLVMIntegerTypeKind);
}

// So far every constant is a parameter. Those that need not be go back into the code, and into the digest.
void keep_common_constants(Shape& shape, std::string_view spelling) {
  std::vector<uint64_t> kept;
  size_t count = 0;
  for (size_t i = 0; i < shape.parameters.size(); ++i) {
    LLVMValueRef constant = shape.members.front().constants[i];
    bool is_kept = is_stable(constant, shape.parameters[i].instruction);
    for (const Shape::Member& member : shape.members) is_kept = is_kept && member.constants[i] == constant;
    if (is_kept) {
      kept.insert(kept.end(), {i, LLVMIsNull(constant) != 0 ? 0 : LLVMConstIntGetZExtValue(constant)});
      continue;
    }
    for (Shape::Member& member : shape.members) member.constants[count] = member.constants[i];
    shape.parameters[count++] = shape.parameters[i];
  }
  shape.parameters.resize(count);
  for (Shape::Member& member : shape.members) member.constants.resize(count);
  shape.digest = Digester().add(spelling).add(bytes_of_words(kept)).finish();
}

void add_flag(LLVMValueRef function, LLVMAttributeIndex index, std::string_view name) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  const unsigned kind = LLVMGetEnumAttributeKindForName(name.data(), name.size());
  LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(context, kind, 0));
}

LLVMValueRef declare_with_table(LLVMModuleRef module, LLVMValueRef member) {
  LLVMTypeRef type = LLVMGlobalGetValueType(member);
  std::vector<LLVMTypeRef> parameters(LLVMCountParamTypes(type) + 1, LLVMTypeOf(member));
  LLVMGetParamTypes(type, parameters.data() + 1);
  LLVMValueRef function = LLVMAddFunction(module, name_of(member).c_str(),
                                          LLVMFunctionType(LLVMGetReturnType(type), parameters.data(),
                                                           static_cast<unsigned>(parameters.size()), 0));
  add_flag(function, 1, "nest");
  add_flag(function, LLVMAttributeFunctionIndex, "nounwind");
  return function;
}

// Intrinsics are declared anew in each module.
void redeclare_callee(LLVMModuleRef module, LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (!is_declared_function(callee)) return;
  LLVMValueRef declared = declare_in(module, callee);
  if (LLVMGetFirstUse(declared) == nullptr) {
    std::vector<LLVMAttributeRef> attributes(
        LLVMGetAttributeCountAtIndex(callee, LLVMAttributeFunctionIndex));
    LLVMGetAttributesAtIndex(callee, LLVMAttributeFunctionIndex, attributes.data());
    for (LLVMAttributeRef one : attributes)
      LLVMAddAttributeAtIndex(declared, LLVMAttributeFunctionIndex, one);
  }
  LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, declared);
}

void load_parameters(const Shape& shape, LLVMValueRef table) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(table));
  const Owned<LLVMBuilderRef, LLVMDisposeBuilder> builder(LLVMCreateBuilderInContext(context));
  uint64_t offset = 0;
  for (const auto [user, operand] : shape.parameters) {
    const bool is_phi = LLVMIsAPHINode(user) != nullptr;
    LLVMPositionBuilderBefore(
        builder.get(), is_phi ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, operand)) : user);
    LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(context), offset += kSlotSize, 0);
    LLVMValueRef slot =
        LLVMBuildInBoundsGEP2(builder.get(), LLVMInt8TypeInContext(context), table, &index, 1, "");
    LLVMSetOperand(user, operand,
                   LLVMBuildLoad2(builder.get(), LLVMTypeOf(LLVMGetOperand(user, operand)), slot, ""));
  }
}

}  // namespace

std::vector<Shape> group_by_shape(std::span<const LLVMValueRef> functions) {
  std::vector<Shape> shapes;
  std::unordered_map<std::string, size_t> by_spelling;
  ShapeReader reader;
  for (LLVMValueRef function : functions) {
    reader.read(function);
    const auto [known, is_new] =
        by_spelling.try_emplace(std::string(bytes_of_words(reader.words)), shapes.size());
    if (is_new) shapes.push_back({.instruction_count = reader.instruction_count, .parameters = reader.uses});
    shapes[known->second].members.push_back({function, reader.constants});
  }
  for (const auto& [spelling, index] : by_spelling) keep_common_constants(shapes[index], spelling);
  return shapes;
}

LLVMValueRef move_shape_to(LLVMModuleRef module, const Shape& shape) {
  LLVMValueRef member = shape.members.front().function;
  LLVMValueRef function = declare_with_table(module, member);
  for (unsigned i = 0; i < LLVMCountParams(member); ++i)
    LLVMReplaceAllUsesWith(LLVMGetParam(member, i), LLVMGetParam(function, i + 1));
  while (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(member)) {
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(function, block);
  }
  // This comes first, since a callee that has lost its body looks like an intrinsic.
  load_parameters(shape, LLVMGetParam(function, 0));
  for (auto* block = LLVMGetFirstBasicBlock(function); block != nullptr;
       block = LLVMGetNextBasicBlock(block)) {
    for (auto* step = LLVMGetFirstInstruction(block); step != nullptr; step = LLVMGetNextInstruction(step)) {
      if (LLVMIsACallInst(step) != nullptr) redeclare_callee(module, step);
    }
  }
  return function;
}

}  // namespace gai::link
