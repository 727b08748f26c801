#include "compiler/link/image.h"

#include <array>
#include <cstring>
#include <utility>

#include <llvm-c/Core.h>

namespace gai::link {
namespace {

constexpr uint32_t kImagePageSize = 4096;
constexpr uint32_t kThunkSize = 16;
// lea r10, [rip + distance]; jmp [r10]. LLVM passes a `nest` parameter in r10.
constexpr std::array<uint8_t, 10> kThunkCode{0x4C, 0x8D, 0x15, 0, 0, 0, 0, 0x41, 0xFF, 0x22};
constexpr uint32_t kThunkDistanceAt = 3;

uint64_t round_up_to(uint64_t size, uint64_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

}  // namespace

ImageWriter::ImageWriter(LLVMTargetDataRef layout, std::span<const LLVMValueRef> functions_with_thunks)
    : layout_(layout) {
  for (LLVMValueRef function : functions_with_thunks)
    addresses_[function] = {.index = allocate(kThunkSize, kThunkSize)};
  image_.thunks_size = allocate(0, kImagePageSize);
}

void ImageWriter::import_function(LLVMValueRef function, Address code) { addresses_[function] = code; }

void ImageWriter::write_thunk(LLVMValueRef function, Address code, std::span<const LLVMValueRef> constants) {
  const uint32_t table = allocate((constants.size() + 1) * kSlotSize, kSlotSize);
  image_.relocations.push_back({table, code});
  uint32_t slot = table;
  for (LLVMValueRef constant : constants) write(constant, slot += kSlotSize);

  const uint32_t thunk = addresses_.at(function).index;
  const uint32_t distance = table - (thunk + kThunkDistanceAt + sizeof(uint32_t));
  std::memcpy(&image_.bytes[thunk], kThunkCode.data(), kThunkCode.size());
  std::memcpy(&image_.bytes[thunk + kThunkDistanceAt], &distance, sizeof distance);
}

Image ImageWriter::finish(LLVMValueRef exported) {
  image_.exported = address_of(exported).index;
  while (!unwritten_.empty()) {
    LLVMValueRef variable = unwritten_.back();
    unwritten_.pop_back();
    write(LLVMGetInitializer(variable), addresses_.at(variable).index);
  }
  // Code may read a word where it needs only a byte.
  allocate(kSlotSize, 1);
  return std::move(image_);
}

uint32_t ImageWriter::allocate(uint64_t size, uint32_t alignment) {
  const uint64_t offset = round_up_to(image_.bytes.size(), alignment);
  if (offset + size > INT32_MAX) throw UnwritableConstant();
  image_.bytes.resize(offset + size);
  return static_cast<uint32_t>(offset);
}

Address ImageWriter::address_of(LLVMValueRef constant) {
  if (const auto known = addresses_.find(constant); known != addresses_.end()) return known->second;
  if (LLVMIsAConstantExpr(constant) != nullptr) return offset_address(constant);
  if (LLVMIsAGlobalVariable(constant) == nullptr || LLVMIsGlobalConstant(constant) == 0 ||
      LLVMIsDeclaration(constant) != 0)
    throw UnwritableConstant();
  unwritten_.push_back(constant);
  const uint64_t size = LLVMABISizeOfType(layout_, LLVMGlobalGetValueType(constant));
  return addresses_[constant] = {.index = allocate(size, LLVMPreferredAlignmentOfGlobal(layout_, constant))};
}

Address ImageWriter::offset_address(LLVMValueRef expression) {
  if (LLVMGetConstOpcode(expression) != LLVMGetElementPtr || LLVMGetNumOperands(expression) != 2 ||
      LLVMIsAConstantInt(LLVMGetOperand(expression, 1)) == nullptr)
    throw UnwritableConstant();
  const Address base = address_of(LLVMGetOperand(expression, 0));
  const auto stride =
      static_cast<int64_t>(LLVMABISizeOfType(layout_, LLVMGetGEPSourceElementType(expression)));
  const int64_t offset = base.index + (stride * LLVMConstIntGetSExtValue(LLVMGetOperand(expression, 1)));
  if (base.library != Address::kImage || !std::in_range<uint32_t>(offset)) throw UnwritableConstant();
  return {.index = static_cast<uint32_t>(offset)};
}

// The image is all zeros to begin with, and numbers are little-endian.
void ImageWriter::write(LLVMValueRef constant, uint32_t offset) {
  if (LLVMIsNull(constant) != 0 || LLVMIsUndef(constant) != 0) return;
  LLVMTypeRef type = LLVMTypeOf(constant);
  switch (LLVMGetValueKind(constant)) {
    case LLVMConstantIntValueKind: {
      const uint64_t bits = LLVMConstIntGetZExtValue(constant);
      std::memcpy(&image_.bytes[offset], &bits, (LLVMGetIntTypeWidth(type) + 7) / 8);
      return;
    }
    case LLVMConstantFPValueKind: {
      const auto width = static_cast<unsigned>(LLVMSizeOfTypeInBits(layout_, type));
      return write(LLVMConstBitCast(constant, LLVMIntTypeInContext(LLVMGetTypeContext(type), width)), offset);
    }
    case LLVMConstantStructValueKind:
    case LLVMConstantArrayValueKind:
    case LLVMConstantDataArrayValueKind: return write_elements(constant, offset);
    default: break;
  }
  if (LLVMGetTypeKind(type) != LLVMPointerTypeKind) throw UnwritableConstant();
  const Address target = address_of(constant);
  image_.relocations.push_back({offset, target});
}

void ImageWriter::write_elements(LLVMValueRef aggregate, uint32_t offset) {
  if (LLVMIsAConstantDataArray(aggregate) != nullptr && LLVMIsConstantString(aggregate) != 0) {
    size_t length = 0;
    const char* text = LLVMGetAsString(aggregate, &length);
    std::memcpy(&image_.bytes[offset], text, length);
    return;
  }
  LLVMTypeRef type = LLVMTypeOf(aggregate);
  const bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
  const uint64_t count = is_struct ? LLVMCountStructElementTypes(type) : LLVMGetArrayLength2(type);
  for (unsigned i = 0; i < count; ++i) {
    const uint64_t within = is_struct ? LLVMOffsetOfElement(layout_, type, i)
                                      : i * LLVMABISizeOfType(layout_, LLVMGetElementType(type));
    write(LLVMGetAggregateElement(aggregate, i), offset + static_cast<uint32_t>(within));
  }
}

}  // namespace gai::link
