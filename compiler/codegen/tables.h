// Reads, writes and constant tables of the structs of runtime/abi, for generated code. Fields are named by
// member pointers, so offsets and types come from the declarations and cannot drift from them.
#pragma once

#include <map>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "compiler/codegen/llvm/builder.h"
#include "runtime/abi/values.h"

namespace gai::codegen {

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
  return object.llvm->offset(object, offset_of(object.llvm->model(), field));
}

template <typename Struct, typename Field>
Val load_field(Val object, Field Struct::* field, Access access = {}) {
  return object.llvm->load(scalar_of<Field>(), address_of(object, field), access);
}

template <typename Struct, typename Field>
void store_field(Val object, Field Struct::* field, Val value, Access access = {}) {
  object.llvm->store(value, address_of(object, field), access);
}

// Constant scalars by their offsets. What lies between them is zero.
using Bytes = std::map<uint32_t, Val>;

void define_bytes(LlvmBuilder& llvm, Val address, const Bytes& bytes, size_t size);
Val constant_bytes(LlvmBuilder& llvm, const std::string& name, const Bytes& bytes, size_t size);

// The address and the length of a constant array.
struct Table {
  Val data;
  size_t size = 0;
};

Table constant_table(LlvmBuilder& llvm, const std::string& name, std::span<const Val> scalars);
Table text_table(LlvmBuilder& llvm, const std::vector<std::string>& texts);

template <typename Struct>
class Record;
template <typename Struct>
Table record_table(LlvmBuilder& llvm, const std::vector<Record<Struct>>& records);

// A constant Struct that is being filled in.
template <typename Struct>
class Record {
 public:
  explicit Record(LlvmBuilder& llvm) : llvm_(&llvm) {}

  template <typename Field>
  Record& set(Field Struct::* field, Val value) {
    bytes_[offset(field)] = value;
    return *this;
  }
  template <typename Field, typename Number>
    requires(std::is_integral_v<Number> || std::is_enum_v<Number>)
  Record& set(Field Struct::* field, Number number) {
    static_assert(sizeof(Field) == 4);
    return set(field, llvm_->i32(static_cast<int64_t>(number)));
  }
  Record& set(const char* Struct::* field, const std::string& text) { return set(field, llvm_->text(text)); }
  Record& set(abi::Array<const char*> Struct::* field, const std::vector<std::string>& texts) {
    return set(field, text_table(*llvm_, texts));
  }
  template <typename Field>
  Record& set(Field Struct::* field, Function function) {
    return set(field, llvm_->address(function));
  }
  template <typename Inner>
  Record& set(Inner Struct::* field, const Record<Inner>& inner) {
    for (const auto& [within, value] : inner.bytes()) bytes_[offset(field) + within] = value;
    return *this;
  }
  template <typename Element>
  Record& set(abi::Array<Element> Struct::* field, Table table) {
    bytes_[offset(field) + offset_of(llvm_->model(), &abi::Array<Element>::size)] = llvm_->i64(table.size);
    return set(field, table.data);
  }
  template <typename Element>
  Record& set(abi::Array<Element> Struct::* field, const std::vector<Record<Element>>& records) {
    return set(field, record_table(*llvm_, records));
  }
  // Fields of one size that follow each other, or the elements of an array.
  template <typename Field>
  Record& set_from(Field Struct::* first, std::span<const Val> values) {
    for (uint32_t i = 0; i < values.size(); ++i)
      bytes_[offset(first) + (i * llvm_->size_of(values[i].type()))] = values[i];
    return *this;
  }

  const Bytes& bytes() const { return bytes_; }
  void define(Val address) const { define_bytes(*llvm_, address, bytes_, llvm_->size_of<Struct>()); }
  Val emit(const std::string& name) const {
    return constant_bytes(*llvm_, name, bytes_, llvm_->size_of<Struct>());
  }

 private:
  template <typename Field>
  uint32_t offset(Field Struct::* field) const {
    return offset_of(llvm_->model(), field);
  }

  LlvmBuilder* llvm_;
  Bytes bytes_;
};

template <typename Struct>
Table record_table(LlvmBuilder& llvm, const std::vector<Record<Struct>>& records) {
  if (records.empty()) return {llvm.zero(Scalar::Pointer), 0};
  Bytes all;
  for (size_t i = 0; i < records.size(); ++i) {
    for (const auto& [offset, value] : records[i].bytes())
      all.emplace_hint(all.end(), (i * llvm.size_of<Struct>()) + offset, value);
  }
  return {constant_bytes(llvm, "table", all, records.size() * llvm.size_of<Struct>()), records.size()};
}

}  // namespace gai::codegen
