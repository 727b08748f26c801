#include "compiler/codegen/tables.h"

namespace gai::codegen {

void define_bytes(LlvmBuilder& llvm, Val address, const Bytes& bytes, size_t size) {
  std::vector<Val> scalars;
  size_t end = 0;
  const auto append = [&](Val value) {
    scalars.push_back(value.type() == Scalar::Bool ? llvm.convert(value, Scalar::I8) : value);
    end += llvm.size_of(value.type());
  };
  const auto pad_to = [&](size_t offset) {
    while (end < offset) {
      const auto fits = [&](size_t width) { return end % width == 0 && end + width <= offset; };
      if (fits(8)) {
        append(llvm.i64(0));
      } else {
        append(fits(4) ? llvm.i32(0) : llvm.i8(0));
      }
    }
  };
  for (const auto& [offset, value] : bytes) {
    pad_to(offset);
    append(value);
  }
  pad_to(size);
  llvm.define_data(address, scalars);
}

Val constant_bytes(LlvmBuilder& llvm, const std::string& name, const Bytes& bytes, size_t size) {
  const Val address = llvm.reserve_data(name);
  define_bytes(llvm, address, bytes, size);
  return address;
}

Table constant_table(LlvmBuilder& llvm, const std::string& name, std::span<const Val> scalars) {
  if (scalars.empty()) return {llvm.zero(Scalar::Pointer), 0};
  const Val address = llvm.reserve_data(name);
  llvm.define_data(address, scalars);
  return {address, scalars.size()};
}

Table text_table(LlvmBuilder& llvm, const std::vector<std::string>& texts) {
  std::vector<Val> addresses;
  addresses.reserve(texts.size());
  for (const std::string& text : texts) addresses.push_back(llvm.text(text));
  return constant_table(llvm, "texts", addresses);
}

}  // namespace gai::codegen
