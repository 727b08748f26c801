// Literals. A list or a map takes the expected type if all its parts fit it, and else the narrowest one.
#include "compiler/check/code/code.h"
#include "compiler/check/typing/conversions.h"

namespace gai::check {
namespace {

TypeRef expected_collection(TypeRef expected, TypeKind kind) {
  while (expected != nullptr && expected->is(TypeKind::Optional)) expected = expected->element;
  return expected != nullptr && expected->is(kind) ? expected : nullptr;
}

TypeRef unify(Context& cx, std::vector<ExprRef>& values, TypeRef hint) {
  const TypeRef type = common_type_of(cx, values, hint);
  for (ExprRef& value : values) value = coerce(cx, value, type);
  return type;
}

}  // namespace

ExprRef check_node(Context& cx, const ast::BoolLiteral& node, Span span, TypeRef /*expected*/) {
  return cx.make(Op::Literal, cx.bool_type, span, {}, node.value);
}

ExprRef check_node(Context& cx, const ast::IntLiteral& node, Span span, TypeRef /*expected*/) {
  return cx.make(Op::Literal, cx.int_type, span, {}, node.value);
}

ExprRef check_node(Context& cx, const ast::FloatLiteral& node, Span span, TypeRef /*expected*/) {
  return cx.make(Op::Literal, cx.float_type, span, {}, node.value);
}

ExprRef check_node(Context& cx, const ast::StringLiteral& node, Span span, TypeRef /*expected*/) {
  return cx.make(Op::Literal, cx.string_type, span, {}, node.value);
}

ExprRef check_node(Context& cx, const ast::TagLiteral& node, Span span, TypeRef /*expected*/) {
  return cx.make(Op::Literal, cx.tag_type, span, {}, node.path);
}

ExprRef check_node(Context& cx, const ast::NoneLiteral& /*node*/, Span span, TypeRef /*expected*/) {
  return cx.make(Op::None, cx.types.optional(cx.never_type), span);
}

ExprRef check_node(Context& cx, const ast::ListLiteral& node, Span span, TypeRef expected) {
  const TypeRef list = expected_collection(expected, TypeKind::List);
  const TypeRef hint = list == nullptr ? nullptr : list->element;
  std::vector<ExprRef> elements;
  for (const auto& element : node.elements) elements.push_back(check_value(cx, *element, hint));
  const TypeRef element = unify(cx, elements, hint);
  return cx.make(Op::MakeList, cx.types.list(element), span, std::move(elements));
}

ExprRef check_node(Context& cx, const ast::MapLiteral& node, Span span, TypeRef expected) {
  const TypeRef map = expected_collection(expected, TypeKind::Map);
  const TypeRef key_hint = map == nullptr ? nullptr : map->key;
  const TypeRef value_hint = map == nullptr ? nullptr : map->element;
  std::vector<ExprRef> keys;
  std::vector<ExprRef> values;
  for (const ast::MapEntry& entry : node.entries) {
    keys.push_back(check_value(cx, *entry.key, key_hint));
    values.push_back(check_value(cx, *entry.value, value_hint));
  }
  const TypeRef key = unify(cx, keys, key_hint);
  const TypeRef value = unify(cx, values, value_hint);
  if (!keys.empty() && value == cx.never_type) return values[0];
  Expr* literal = cx.make(Op::MakeMap, cx.types.map(key, value), span);
  for (size_t i = 0; i < keys.size(); ++i)
    literal->operands.insert(literal->operands.end(), {keys[i], values[i]});
  return literal;
}

}  // namespace gai::check
