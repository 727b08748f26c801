#include "compiler/codegen/tables.h"

namespace gai::codegen {

void define_bytes(Ir& ir, Val address, const Bytes& bytes, size_t size) {
  std::vector<Val> scalars;
  size_t end = 0;
  const auto append = [&](Val value) {
    scalars.push_back(value.type() == Scalar::Bool ? ir.convert(value, Scalar::I8) : value);
    end += scalar_size(value.type());
  };
  const auto pad_to = [&](size_t offset) {
    while (end < offset) {
      const auto fits = [&](size_t width) { return end % width == 0 && end + width <= offset; };
      if (fits(8)) {
        append(ir.i64(0));
      } else {
        append(fits(4) ? ir.i32(0) : ir.i8(0));
      }
    }
  };
  for (const auto& [offset, value] : bytes) {
    pad_to(offset);
    append(value);
  }
  pad_to(size);
  ir.define_data(address, scalars);
}

Val constant_bytes(Ir& ir, const std::string& name, const Bytes& bytes, size_t size) {
  const Val address = ir.reserve_data(name);
  define_bytes(ir, address, bytes, size);
  return address;
}

Table constant_table(Ir& ir, const std::string& name, std::span<const Val> scalars) {
  if (scalars.empty()) return {ir.zero(Scalar::Pointer), 0};
  const Val address = ir.reserve_data(name);
  ir.define_data(address, scalars);
  return {address, scalars.size()};
}

Table text_table(Ir& ir, const std::vector<std::string>& texts) {
  std::vector<Val> addresses;
  addresses.reserve(texts.size());
  for (const std::string& text : texts) addresses.push_back(ir.text(text));
  return constant_table(ir, "texts", addresses);
}

}  // namespace gai::codegen
