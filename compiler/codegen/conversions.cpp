// Widening, at any depth, and the clamp that makes a float a percent.
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

int optional_depth(TypeRef type) {
  return type->is(TypeKind::Optional) ? 1 + optional_depth(type->element) : 0;
}

Value convert_to_optional(Body& body, const Value& value, TypeRef to, source::Span span) {
  const auto wrap = [&](const Value& inner) {
    return some(body.llvm, to, convert(body, inner, to->element, span));
  };
  if (value.type->is(TypeKind::Optional) && value.type->element->is(TypeKind::Never)) return body.zero(to);
  if (optional_depth(value.type) < optional_depth(to)) return wrap(value);
  return body.choose(is_some(value), to, [&] { return wrap(payload(value)); }, [&] { return body.zero(to); });
}

Value convert_list(Body& body, const Value& list, TypeRef to, source::Span span) {
  ListBuilder converted(body, body.zero(to), span);
  converted.reserve(list.length());
  for_each(body, list, Walk::Whole, span,
           [&](const Value& element) { converted.add(convert(body, element, to->element, span)); });
  return converted.finish();
}

Value convert_map(Body& body, const Value& map, TypeRef to, source::Span span) {
  const Variable converted = body.variable(body.zero(to));
  for_each_entry(body, map, Walk::Whole, span, [&](const Value& key, const Value& value) {
    Value so_far = body.get(converted);
    const Value element = convert(body, value, to->element, span);
    const Val slot =
        make_map_slot(body, so_far, body.llvm.boolean(true), convert(body, key, to->key, span), span);
    body.store(element, slot, region::kLists);
    body.set(converted, so_far);
  });
  return body.get(converted);
}

}  // namespace

Value convert(Body& body, const Value& value, TypeRef to, source::Span span) {
  LlvmBuilder& llvm = body.llvm;
  if (value.type->is(TypeKind::Never)) return body.zero(to);
  if (lower::same_bits(value.type, to))
    return {to, value.parts, to->is_cell() ? value.location : std::nullopt};
  if (to->is(TypeKind::Optional)) return convert_to_optional(body, value, to, span);
  if (to->is(TypeKind::List)) return convert_list(body, value, to, span);
  if (to->is(TypeKind::Map)) return convert_map(body, value, to, span);

  if (value.type->is(TypeKind::Bool))
    return {to, {llvm.convert(*value, Scalar::I32)}};  // as the ABI has a condition
  const Val real = value.type->is(TypeKind::Int) ? llvm.convert(*value, Scalar::F32) : *value;
  if (!to->is(TypeKind::Percent)) return {to, {real}};
  const Val not_negative = llvm.select(real > llvm.f32(0), real, llvm.f32(0));  // nor a NaN
  return {to, {llvm.select(not_negative < llvm.f32(100), not_negative, llvm.f32(100))}};
}

}  // namespace gai::codegen
