#include "compiler/codegen/value.h"

#include <algorithm>

namespace gai::codegen {

const std::vector<Part>& Shapes::of(TypeRef type) {
  if (const auto found = known_.find(type); found != known_.end()) return found->second;
  return known_.emplace(type, compute(type)).first->second;
}

std::vector<Part> Shapes::compute(TypeRef type) {
  switch (type->kind) {
    case TypeKind::Bool: return {{Scalar::Bool, 0}};
    case TypeKind::Int:
    case TypeKind::String:
    case TypeKind::Tag:
    case TypeKind::Enum: return {{Scalar::I32, 0}};
    case TypeKind::Float:
    case TypeKind::Percent: return {{Scalar::F32, 0}};
    case TypeKind::Instant:
    case TypeKind::Class:
    case TypeKind::AnyCell: return {{Scalar::I64, 0}};
    case TypeKind::List:
    case TypeKind::Map:
      return {{Scalar::Pointer, offset_of(plan_.layouts->model(), &abi::List::data)},
              {Scalar::I32, offset_of(plan_.layouts->model(), &abi::List::length)},
              {Scalar::I32, offset_of(plan_.layouts->model(), &abi::List::capacity)}};
    case TypeKind::Optional: {
      std::vector<Part> parts = of(type->element);
      if (!type->element->is_cell()) parts.push_back({Scalar::Bool, plan_.layout(type->element).size});
      return parts;
    }
    default: break;
  }
  const lower::Layout& layout = plan_.layout(type);
  std::vector<Part> parts;
  for (size_t i = 0; i < layout.fields.size(); ++i) {
    for (const Part& part : of(layout.fields[i]))
      parts.push_back({part.scalar, layout.offsets[i] + part.offset});
  }
  return parts;
}

std::ptrdiff_t Shapes::first_part(TypeRef type, size_t field) {
  std::ptrdiff_t first = 0;
  for (size_t i = 0; i < field; ++i) first += std::ssize(of(plan_.layout(type).fields[i]));
  return first;
}

Value Shapes::field(const Value& whole, size_t index) {
  const TypeRef type = plan_.layout(whole.type).fields[index];
  const auto first = whole.parts.begin() + first_part(whole.type, index);
  return {type, {first, first + std::ssize(of(type))}};
}

Value Shapes::with_field(Value whole, size_t index, const Value& field) {
  std::ranges::copy(field.parts, whole.parts.begin() + first_part(whole.type, index));
  return whole;
}

Val is_some(const Value& optional) {
  const Val last = optional.parts.back();
  return optional.type->element->is_cell() ? last != last.llvm->i64(0) : last;
}

Value payload(const Value& optional) {
  Value value{optional.type->element, optional.parts};
  if (!value.type->is_cell()) value.parts.pop_back();
  return value;
}

Value some(LlvmBuilder& llvm, TypeRef optional, Value value) {
  if (!optional->element->is_cell()) value.parts.push_back(llvm.boolean(true));
  return {optional, std::move(value.parts)};
}

Value joined(TypeRef type, std::span<const Value> fields) {
  Value whole{type};
  for (const Value& field : fields)
    whole.parts.insert(whole.parts.end(), field.parts.begin(), field.parts.end());
  return whole;
}

Value negated(TypeRef type, Value value) {
  for (Val& part : value.parts) part = -part;
  return {type, std::move(value.parts)};
}

Value select(Val condition, const Value& then, const Value& otherwise) {
  Value chosen{then.type};
  for (size_t i = 0; i < then.parts.size(); ++i) {
    chosen.parts.push_back(condition.llvm->select(condition, then.parts[i], otherwise.parts[i]));
  }
  return chosen;
}

}  // namespace gai::codegen
