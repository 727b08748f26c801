// Constant data. A Data node's constant is laid out as bytes in the module, in the form that values have in
// memory.
//
// Two things cannot be known before a world exists: the Symbols of strings and tags, and the index of a map.
// So the bytes hold a literal's number for each Symbol, and only the entries of a map. Where a constant has
// either, a loop copies it and finishes them. Its code grows with the type, and not with the number of
// values.
#include <algorithm>

#include "compiler/codegen/emit.h"

namespace gai::codegen {
namespace {

void add_bytes(Body& body, Bytes& bytes, uint32_t offset, const Value& value) {
  const std::vector<Part>& parts = body.generator.shapes.of(value.type);
  for (size_t i = 0; i < parts.size(); ++i)
    bytes.emplace_hint(bytes.end(), offset + parts[i].offset, value.parts[i]);
}

bool is_symbol(TypeRef type) { return type->is(TypeKind::String) || type->is(TypeKind::Tag); }

bool needs_finishing(const Body& body, TypeRef type) {
  if (is_symbol(type) || type->is(TypeKind::Map)) return true;
  if (type->element != nullptr) return needs_finishing(body, type->element);
  return std::ranges::any_of(body.plan.layout(type).fields,
                             [&](TypeRef field) { return needs_finishing(body, field); });
}

Value finished(Body& body, const Value& laid_out, source::Span span);

// A copy in scratch memory.
Value finished_list(Body& body, const Value& laid_out, source::Span span) {
  ListBuilder builder(body, body.zero(laid_out.type), span);
  builder.reserve(laid_out.length());
  Value list = builder.finish();
  list.parts[1] = laid_out.length();
  body.llvm.count(body.llvm.i32(0), list.length(), [&](Val index, Block /*next*/) {
    const Value element =
        body.load(list.type->element, element_address(body, laid_out, index), region::kLists);
    body.store(finished(body, element, span), element_address(body, list, index), region::kLists);
  });
  return list;
}

Value finished_map(Body& body, const Value& laid_out, source::Span span) {
  LlvmBuilder& llvm = body.llvm;
  const TypeRef type = laid_out.type;
  const lower::Layout entry = body.plan.layouts->entry(type);
  const Variable map = body.variable(body.zero(type));
  llvm.count(llvm.i32(0), laid_out.length(), [&](Val index, Block /*next*/) {
    const std::vector<Value> fields =
        body.load_record(entry.fields, llvm.element(laid_out.data(), index, entry.size));
    const Value key = finished(body, fields[0], span);
    const Value value = finished(body, fields[1], span);
    Value so_far = body.get(map);
    body.store(value, make_map_slot(body, so_far, llvm.boolean(true), key, span), region::kLists);
    body.set(map, so_far);
  });
  return body.get(map);
}

Value finished(Body& body, const Value& laid_out, source::Span span) {
  const TypeRef type = laid_out.type;
  if (!needs_finishing(body, type)) return laid_out;
  if (is_symbol(type)) return symbol_of(body, type, *laid_out);
  if (type->is(TypeKind::List)) return finished_list(body, laid_out, span);
  if (type->is(TypeKind::Map))
    return type->element->is(TypeKind::Never) ? laid_out : finished_map(body, laid_out, span);
  Value whole{type};
  const auto append = [&](const Value& part) {
    whole.parts.insert(whole.parts.end(), part.parts.begin(), part.parts.end());
  };
  if (type->is(TypeKind::Optional)) {
    append(finished(body, payload(laid_out), span));
    whole.parts.push_back(is_some(laid_out));
  }
  for (size_t i = 0; i < body.plan.layout(type).fields.size(); ++i)
    append(finished(body, body.generator.shapes.field(laid_out, i), span));
  return whole;
}

}  // namespace

Value constant_collection(Body& body, TypeRef type, const std::vector<Value>& values) {
  if (values.empty()) return body.zero(type);
  const lower::Layout entry = type->is(TypeKind::Map) ? body.plan.layouts->entry(type)
                                                      : body.plan.layouts->record({&type->element, 1});
  const auto fields = static_cast<uint32_t>(entry.fields.size());
  const auto count = static_cast<uint32_t>(values.size()) / fields;
  Bytes bytes;
  for (uint32_t i = 0; i < values.size(); ++i)
    add_bytes(body, bytes, (i / fields * entry.size) + entry.offsets[i % fields], values[i]);
  const Val length = body.llvm.i32(count);
  return {type, {constant_bytes(body.llvm, "list", bytes, size_t{count} * entry.size), length, length}};
}

// LLVM folds each operation here, since its operands are constants.
Value lay_out(Body& body, const Expr& constant) {
  if (constant.op == Op::Literal && is_symbol(constant.type))
    return {constant.type, {body.generator.literal(constant.as<std::string>())}};
  if (const auto known = body.generator.constant_lists.find(&constant);
      known != body.generator.constant_lists.end())
    return known->second;
  std::vector<Value> in;
  for (const Expr* operand : constant.operands) in.push_back(lay_out(body, *operand));
  switch (constant.op) {
    case Op::MakeList:
    case Op::MakeMap:
      return body.generator.constant_lists[&constant] = constant_collection(body, constant.type, in);
    case Op::Some: return some(body.llvm, constant.type, in[0]);
    case Op::Construct: return joined(constant.type, in);
    case Op::Convert: return convert(body, in[0], constant.type, constant.span);
    case Op::Builtin: return {constant.type, {to_microseconds(body, *in[0])}};  // only `instant` is laid out
    case Op::Negate: return negated(constant.type, in[0]);
    default:
      return in.empty() ? emit(body, constant)
                        : arithmetic(body, constant.op, in[0], in[1], constant.type, constant.span);
  }
}

Value emit_data(Body& body, const Expr& expr) {
  // The empty text sorts first, so that zeros in the data stand for it as they do everywhere else.
  body.generator.literal("");
  const Value laid_out = lay_out(body, expr[0]);
  if (expr.operands.size() == 1) return finished(body, laid_out, expr.span);
  Value list = finished_list(body, laid_out, expr.span);
  for (const Expr* given : std::span(expr.operands).subspan(1)) {
    const Value element = emit(body, (*given)[0]);
    body.store(element, element_address(body, list, body.llvm.i32(given->as<int32_t>())), region::kLists);
  }
  return list;
}

}  // namespace gai::codegen
