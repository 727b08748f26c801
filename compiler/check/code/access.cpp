// `x.name`, `x?.name` and `x[i]`. After a `?.` the rest of the chain is skipped on `none` too.
#include <algorithm>

#include "compiler/check/code/code.h"
#include "compiler/check/declare/instances.h"
#include "compiler/check/declare/overrides.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

ExprRef enum_case(Context& cx, EnumId id, const ast::Name& name, Span span) {
  const Namespace& cases = cx.cases[id];
  if (const auto found = cases.find(name.text); found != cases.end()) {
    note_use(cx, name.span, found->second.span);
    return cx.make(Op::Literal, cx.types.of(id), span, {}, found->second.as<int32_t>());
  }
  const Enum& declared = cx.program.enums[id];
  if (!name.text.empty()) {
    cx.report(diag::UnknownMember, name.span, declared.name, "case", name.text)
        .suggest(name.text, declared.cases);
  }
  return cx.error(span);
}

std::vector<std::string> field_names(const Context& cx, TypeRef type) {
  if (type->is(TypeKind::Point) || type->is(TypeKind::Arrow)) return {"x", "y"};
  if (type->is(TypeKind::Point3) || type->is(TypeKind::Arrow3)) return {"x", "y", "z"};
  std::vector<std::string> names;
  if (type->is(TypeKind::Struct)) {
    for (const Parameter& one : cx.struct_fields[type->struct_id()]) names.push_back(one.field.name);
  }
  return names;
}

ExprRef struct_field(Context& cx, ExprRef object, const ast::Name& name, Span span) {
  const Signature& fields = cx.struct_fields[object->type->struct_id()];
  const auto found =
      std::ranges::find_if(fields, [&](const Parameter& one) { return one.field.name == name.text; });
  if (found == fields.end()) return nullptr;
  note_use(cx, name.span, found->field.span);
  const TypeRef type =
      found->task ? demand_type(cx, found->field.type, *found->task, span) : found->field.type;
  return cx.make(Op::Field, type, span, {object}, static_cast<int32_t>(found - fields.begin()));
}

bool names_super(const Context& cx, const ast::Expr& object) {
  const auto* identifier = std::get_if<ast::Identifier>(&object.node);
  return identifier != nullptr && is_super(cx, identifier->name);
}

std::optional<Symbol> named_class(Context& cx, const ast::Expr& object) {
  const auto cell_type = named(cx, object, NameKind::Cell);
  return cell_type ? cell_type : named(cx, object, NameKind::Behaviour);
}

// `Heavy.sight`
ExprRef const_of_class(Context& cx, ClassId type, const ast::Name& name, Span span) {
  const Namespace& names = cx.classes[type].names;
  const auto symbol =
      name.text.empty() ? std::nullopt : resolve_member(cx, type, names, name, {{NameKind::Const}, "const"});
  if (!symbol) return cx.error(span);
  const ExprRef value = read_const(cx, type, *version_at(cx, symbol->span), false, span);
  if (failed(value) || !cx.abstract_consts.contains(value->as<GlobalId>())) return value;
  if (cx.program.classes[type].is_behaviour) {
    cx.report(diag::NoDefinition, span, cx.program.classes[type].name + "." + name.text,
              "is abstract or reads an abstract const")
        .hint("read it from a cell, or from a cell type");
  }
  return cx.error(span);
}

}  // namespace

bool is_path(Context& cx, const ast::Field& field) {
  return name_in(cx, field) || named(cx, *field.object, NameKind::Enum) || named_class(cx, *field.object) ||
         names_super(cx, *field.object);
}

ExprRef flatten(Context& cx, ExprRef value) {
  const TypeRef inner = without_optional(value->type);
  if (!inner->is(TypeKind::Optional)) return value;
  const LocalId present = temporary(cx, inner, value->span);
  return cx.make(Op::IfLet, inner, value->span,
                 {value, read_local(cx, present, value->span), cx.make(Op::None, inner, value->span)},
                 present);
}

ExprRef report_never_none(Context& cx, ExprRef value, std::string_view who) {
  if (!failed(value)) cx.report(diag::NeverNone, value->span, who, cx.name_of(value->type));
  return cx.error(value->span);
}

ExprRef field_of(Context& cx, ExprRef object, const ast::Name& name, Span span) {
  const TypeRef type = object->type;
  if (failed(type) || name.text.empty()) return cx.error(span);
  if (type->is(TypeKind::Optional)) return report_may_be_none(cx, object);
  if (type->is(TypeKind::Class)) {
    const Wanted wanted{{NameKind::Var, NameKind::Const, NameKind::Lazy, NameKind::Result, NameKind::Fact},
                        "member"};
    const auto symbol =
        resolve_member(cx, type->class_id(), cx.classes[type->class_id()].names, name, wanted);
    return symbol ? read_member(cx, object, *symbol, span) : cx.error(span);
  }
  if (type->is(TypeKind::Struct)) {
    if (const ExprRef field = struct_field(cx, object, name, span)) return field;
  }
  const std::vector<std::string> names = field_names(cx, type);
  if (const auto axis = std::ranges::find(names, name.text); axis != names.end()) {
    return cx.make(Op::Field, cx.float_type, span, {object}, static_cast<int32_t>(axis - names.begin()));
  }
  Report report = cx.report(diag::UnknownMember, name.span, cx.name_of(type),
                            type->is_cell() ? "member" : "field", name.text);
  report.suggest(name.text, names);
  if (type->is_cell())
    report.hint("say what type it is first, as in " +
                backticked("if let it = " + excerpt(cx, object->span, "c") + " as Type { ... }"));
  if (type->element != nullptr) report.hint("it has methods only, such as `len()`");
  return cx.error(span);
}

ExprRef element_of(Context& cx, ExprRef object, const ast::Expr& index, Span span) {
  const TypeRef type = object->type;
  if (type->is(TypeKind::List)) {
    return cx.make(Op::Index, type->element, span, {object, check_as(cx, index, cx.int_type)});
  }
  if (type->is(TypeKind::Map)) {
    // A percent is clamped only when it is stored, so `m[250]` does not find the key 100.
    return cx.make(Op::Lookup, cx.types.optional(type->element), span,
                   {object, check_as(cx, index, without_percents(cx, type->key))});
  }
  check_expr(cx, index);
  if (type->is(TypeKind::Optional)) return report_may_be_none(cx, object);
  return unsuitable(cx, object, "`[ ]`", "a list or a map");
}

bool has_optional_link(const ast::Expr& chain) {
  if (const auto* field = std::get_if<ast::Field>(&chain.node)) {
    return field->optional || has_optional_link(*field->object);
  }
  if (const auto* index = std::get_if<ast::Index>(&chain.node)) return has_optional_link(*index->object);
  const auto* call = std::get_if<ast::Call>(&chain.node);
  return call != nullptr && has_optional_link(*call->callee);
}

ExprRef access_object(Context& cx, const ast::Expr& written, bool is_optional, Span span,
                      const std::function<ExprRef(ExprRef)>& access) {
  const ExprRef object = check_value(cx, written);
  if (!object->type->is(TypeKind::Optional))
    return access(is_optional ? report_never_none(cx, object, "`?.`") : object);
  if (!is_optional && !has_optional_link(written)) return access(object);

  const LocalId present = temporary(cx, object->type->element, span);
  const ExprRef value = decay(cx, access(read_local(cx, present, object->span)));
  if (failed(value)) return value;
  if (value->type == cx.unit_type) return cx.make(Op::IfLet, cx.unit_type, span, {object, value}, present);
  const TypeRef type = cx.types.optional(without_optional(value->type));
  return cx.make(Op::IfLet, type, span, {object, coerce(cx, value, type), cx.make(Op::None, type, span)},
                 present);
}

ExprRef check_node(Context& cx, const ast::Field& node, Span span, TypeRef expected) {
  if (const auto name = name_in(cx, node)) return check_node(cx, ast::Identifier{*name}, span, expected);
  if (const auto symbol = named(cx, *node.object, NameKind::Enum)) {
    return enum_case(cx, symbol->as<EnumId>(), node.name, span);
  }
  if (const auto type = named_class(cx, *node.object))
    return const_of_class(cx, type->as<ClassId>(), node.name, span);
  if (names_super(cx, *node.object)) return read_replaced(cx, node.name, span);
  return access_object(cx, *node.object, node.optional, span,
                       [&](ExprRef object) { return field_of(cx, object, node.name, span); });
}

ExprRef check_node(Context& cx, const ast::Index& node, Span span, TypeRef /*expected*/) {
  return access_object(cx, *node.object, false, span, [&](ExprRef object) {
    return flatten(cx, element_of(cx, object, *node.index, span));
  });
}

}  // namespace gai::check
