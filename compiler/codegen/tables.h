// The structs of runtime/abi, seen from generated code. Their fields are named by member pointers, so offsets
// and types come from the declarations and cannot drift from them.
#pragma once

#include <map>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "compiler/codegen/ir.h"
#include "runtime/abi/values.h"

namespace gai::codegen {

template <typename Struct, typename Field>
uint32_t offset_of(Field Struct::* field) {
  static const Struct sample{};
  return static_cast<uint32_t>(reinterpret_cast<const char*>(&(sample.*field)) -
                               reinterpret_cast<const char*>(&sample));
}

template <typename T>
constexpr Scalar scalar_of() {
  if constexpr (std::is_pointer_v<T>) {
    return Scalar::Pointer;
  } else if constexpr (std::is_same_v<T, float>) {
    return Scalar::F32;
  } else {
    static_assert(std::is_integral_v<T> || std::is_enum_v<T>);
    static_assert(sizeof(T) != 2);
    if constexpr (sizeof(T) == 1) return Scalar::I8;
    return sizeof(T) == 4 ? Scalar::I32 : Scalar::I64;
  }
}

template <typename Struct, typename Field>
Val address_of(Val object, Field Struct::* field) {
  return object.ir->offset(object, offset_of(field));
}

template <typename Struct, typename Field>
Val load_field(Val object, Field Struct::* field, Access access = {}) {
  return object.ir->load(scalar_of<Field>(), address_of(object, field), access);
}

template <typename Struct, typename Field>
void store_field(Val object, Field Struct::* field, Val value, Access access = {}) {
  object.ir->store(value, address_of(object, field), access);
}

// Constant scalars by their offsets. What lies between them is zero.
using Bytes = std::map<uint32_t, Val>;

void define_bytes(Ir& ir, Val address, const Bytes& bytes, size_t size);
Val constant_bytes(Ir& ir, const std::string& name, const Bytes& bytes, size_t size);

// The address and the length of a constant array.
struct Table {
  Val data;
  size_t size = 0;
};

Table constant_table(Ir& ir, const std::string& name, std::span<const Val> scalars);
Table text_table(Ir& ir, const std::vector<std::string>& texts);

// A constant Struct that is being filled in.
template <typename Struct>
class Record {
 public:
  explicit Record(Ir& ir) : ir_(&ir) {}

  template <typename Field>
  Record& set(Field Struct::* field, Val value) {
    bytes_[offset_of(field)] = value;
    return *this;
  }
  template <typename Field, typename Number>
    requires(std::is_integral_v<Number> || std::is_enum_v<Number>)
  Record& set(Field Struct::* field, Number number) {
    static_assert(sizeof(Field) == 4);
    return set(field, ir_->i32(static_cast<int64_t>(number)));
  }
  Record& set(const char* Struct::* field, const std::string& text) { return set(field, ir_->text(text)); }
  Record& set(abi::Array<const char*> Struct::* field, const std::vector<std::string>& texts) {
    return set(field, text_table(*ir_, texts));
  }
  template <typename Field>
  Record& set(Field Struct::* field, Function function) {
    return set(field, ir_->address(function));
  }
  template <typename Inner>
  Record& set(Inner Struct::* field, const Record<Inner>& inner) {
    for (const auto& [offset, value] : inner.bytes()) bytes_[offset_of(field) + offset] = value;
    return *this;
  }
  template <typename Element>
  Record& set(abi::Array<Element> Struct::* field, Table table) {
    bytes_[offset_of(field) + offsetof(abi::Array<Element>, size)] = ir_->i64(table.size);
    return set(field, table.data);
  }
  template <typename Element>
  Record& set(abi::Array<Element> Struct::* field, const std::vector<Record<Element>>& records) {
    if (records.empty()) return *this;
    Bytes all;
    for (size_t i = 0; i < records.size(); ++i) {
      for (const auto& [offset, value] : records[i].bytes()) {
        all.emplace_hint(all.end(), (i * sizeof(Element)) + offset, value);
      }
    }
    return set(field,
               Table{constant_bytes(*ir_, "table", all, records.size() * sizeof(Element)), records.size()});
  }

  const Bytes& bytes() const { return bytes_; }
  void define(Val address) const { define_bytes(*ir_, address, bytes_, sizeof(Struct)); }
  Val emit(const std::string& name) const { return constant_bytes(*ir_, name, bytes_, sizeof(Struct)); }

 private:
  Ir* ir_;
  Bytes bytes_;
};

}  // namespace gai::codegen
