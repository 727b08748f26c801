#include "compiler/check/typing/conversions.h"

#include <algorithm>

#include "compiler/check/wording.h"

namespace gai::check {
namespace {

bool includes(const Context& cx, ClassId type, ClassId behaviour) {
  const auto& all = cx.program.classes[type].includes;
  return type == behaviour || std::ranges::find(all, behaviour) != all.end();
}

size_t optional_depth(TypeRef type) {
  return type->is(TypeKind::Optional) ? 1 + optional_depth(type->element) : 0;
}

// The shared behaviour that includes all other shared ones, or else `Cell`.
TypeRef common_cell_type(const Context& cx, ClassId a, ClassId b) {
  std::vector<ClassId> shared;
  for (const ClassId behaviour : cx.program.classes[a].includes) {
    if (includes(cx, b, behaviour)) shared.push_back(behaviour);
  }
  const bool has_narrowest =
      !shared.empty() && cx.program.classes[shared.back()].includes.size() + 1 == shared.size();
  return has_narrowest ? cx.types.of(shared.back()) : cx.cell_type;
}

void warn_of_integer_division(Context& cx, ExprRef value) {
  if (value->op != Op::Divide || (*value)[0].op != Op::Literal || (*value)[1].op != Op::Literal) return;
  const int64_t dividend = (*value)[0].as<int32_t>();
  const int64_t divisor = (*value)[1].as<int32_t>();
  if (divisor == 0 || dividend % divisor == 0) return;
  cx.report(diag::IntegerDivision, value->span, dividend / divisor)
      .hint("write " + backticked(std::to_string(dividend) + ".0 / " + std::to_string(divisor)));
}

// Literals are rebuilt in the new type, so that they cost nothing to convert.
ExprRef convert(Context& cx, ExprRef value, TypeRef to) {
  const TypeRef from = value->type;
  if (from == to || from->is(TypeKind::Never)) return value;
  if (value->op == Op::None) return cx.make(Op::None, to, value->span);
  if (optional_depth(to) > optional_depth(from) && widens(cx, from, to->element)) {
    return cx.make(Op::Some, to, value->span, {convert(cx, value, to->element)});
  }
  if (value->op == Op::MakeList || value->op == Op::MakeMap || value->op == Op::Some) {
    std::vector<ExprRef> parts;
    for (const ExprRef part : value->operands) parts.push_back(convert(cx, part, to->element));
    return cx.make(value->op, to, value->span, std::move(parts));
  }
  if (from->is(TypeKind::Int)) {
    if (to->is(TypeKind::Percent)) return convert(cx, convert(cx, value, cx.float_type), to);
    if (value->op == Op::Literal) {
      return cx.make(Op::Literal, to, value->span, {}, static_cast<float>(value->as<int32_t>()));
    }
    warn_of_integer_division(cx, value);
  }
  return cx.make(Op::Convert, to, value->span, {value});
}

// The expression that gives a block its value.
ExprRef last_value(ExprRef value) {
  while (value->op == Op::Block && !value->operands.empty()) value = value->operands.back();
  return value;
}

std::string conversion_hint(const Context& cx, ExprRef value, TypeRef to) {
  const TypeRef from = value->type;
  const std::string text = excerpt(cx, value->span);
  if (is_number(from) && to->is(TypeKind::Int))
    return backticked("int(" + text + ")") + " drops the fraction";
  if (is_number(from) && to->is(TypeKind::Instant))
    return "`time + " + text + "` is so many seconds from now";
  if (from->is(TypeKind::Instant) && is_number(to))
    return "keep a moment in an `instant`; `" + text + " - instant(0)` is its seconds since the start";
  if (from->is(TypeKind::Optional) && to->is(TypeKind::Bool))
    return "compare it: " + backticked(text + " != none");
  if (is_number(from) && to->is(TypeKind::Bool)) return "compare it: " + backticked(text + " != 0");
  if (from->is_cell() && without_optional(to)->is_cell() && widens(cx, without_optional(to), from)) {
    return backticked(text + " as " + cx.name_of(without_optional(to))) +
           " gives `none` if it is of another type";
  }
  if (to->is(TypeKind::List) && widens(cx, from, to->element))
    return "a list of one is " + backticked("[" + text + "]");
  if (value->op == Op::None)
    return "only an optional, such as " + backticked(cx.name_of(to) + "?") + ", can be `none`";
  if (is_point(from) && is_arrow(to)) return "the arrow from `p` to `q` is `q - p`";
  return {};
}

}  // namespace

bool widens(const Context& cx, TypeRef from, TypeRef to) {
  if (from == to || from->is(TypeKind::Never)) return true;
  switch (to->kind) {
    case TypeKind::Float:
    case TypeKind::Percent: return is_number(from);
    case TypeKind::Optional:
      return !from->is(TypeKind::Unit) && widens(cx, without_optional(from), to->element);
    case TypeKind::List: return from->is(TypeKind::List) && widens(cx, from->element, to->element);
    case TypeKind::Map: return from->is(TypeKind::Map) && from->element->is(TypeKind::Never);
    case TypeKind::Class: return from->is(TypeKind::Class) && includes(cx, from->class_id(), to->class_id());
    case TypeKind::AnyCell: return from->is_cell();
    default: return false;
  }
}

TypeRef common_type(const Context& cx, TypeRef a, TypeRef b) {
  if (a == b || b->is(TypeKind::Never)) return a;
  if (a->is(TypeKind::Never)) return b;
  if (a->is(TypeKind::Unit) || b->is(TypeKind::Unit)) return nullptr;
  if (is_number(a) && is_number(b)) return cx.float_type;
  if (a->is(TypeKind::Optional) || b->is(TypeKind::Optional)) {
    const TypeRef element = common_type(cx, without_optional(a), without_optional(b));
    return element == nullptr ? nullptr : cx.types.optional(element);
  }
  if (a->is(TypeKind::List) && b->is(TypeKind::List)) {
    const TypeRef element = common_type(cx, a->element, b->element);
    return element == nullptr ? nullptr : cx.types.list(element);
  }
  if (widens(cx, a, b)) return b;
  if (widens(cx, b, a)) return a;
  return a->is_cell() && b->is_cell() ? common_cell_type(cx, a->class_id(), b->class_id()) : nullptr;
}

TypeRef common_type_of(Context& cx, const std::vector<ExprRef>& values, TypeRef hint) {
  if (std::ranges::any_of(values, [](ExprRef value) { return failed(value); })) return cx.error_type;
  if (hint != nullptr &&
      std::ranges::all_of(values, [&](ExprRef value) { return widens(cx, value->type, hint); })) {
    return hint;
  }
  TypeRef type = cx.never_type;
  ExprRef decided_by = nullptr;
  for (const ExprRef value : values) {
    const TypeRef wider = common_type(cx, type, value->type);
    if (wider != nullptr) {
      if (wider != type) decided_by = value;
      type = wider;
    } else if (value->type == cx.unit_type || type == cx.unit_type) {
      return report_no_value(cx, type == cx.unit_type ? decided_by : value)->type;
    } else {
      cx.report(diag::NoCommonType, last_value(value)->span, cx.name_of(value->type), cx.name_of(type))
          .label(last_value(decided_by)->span, "this is " + backticked(cx.name_of(decided_by->type)));
      return cx.error_type;
    }
  }
  return type;
}

ExprRef coerce(Context& cx, ExprRef value, TypeRef type) {
  if (failed(value)) return value;
  if (failed(type)) return cx.error(value->span);
  if (widens(cx, value->type, type)) return convert(cx, value, type);
  if (value->type == cx.unit_type) return report_no_value(cx, value);
  const ExprRef culprit = last_value(value);
  const TypeRef present = without_optional(value->type);
  if (present != cx.never_type && widens(cx, present, type)) return report_may_be_none(cx, culprit);
  Report report = cx.report(diag::TypeMismatch, culprit->span, cx.name_of(type), cx.name_of(value->type));
  if (std::string hint = conversion_hint(cx, culprit, type); !hint.empty()) report.hint(hint);
  return cx.error(value->span);
}

ExprRef decay(Context& cx, ExprRef value) {
  return value->type->is(TypeKind::Percent) ? convert(cx, value, cx.float_type) : value;
}

TypeRef without_percents(const Context& cx, TypeRef type) {
  switch (type->kind) {
    case TypeKind::Percent: return cx.float_type;
    case TypeKind::Optional: return cx.types.optional(without_percents(cx, type->element));
    case TypeKind::List: return cx.types.list(without_percents(cx, type->element));
    default: return type;
  }
}

TypeRef removed_type(const Context& cx, TypeRef collection) {
  return cx.types.list(
      without_percents(cx, collection->is(TypeKind::Map) ? collection->key : collection->element));
}

ExprRef unsuitable(Context& cx, ExprRef value, std::string_view who, std::string_view what) {
  if (!failed(value)) cx.report(diag::UnsuitableType, value->span, who, what, cx.name_of(value->type));
  return cx.error(value->span);
}

ExprRef report_may_be_none(Context& cx, ExprRef value) {
  const std::string text = excerpt(cx, value->span);
  cx.report(diag::MayBeNone, value->span, cx.name_of(value->type))
      .hint("test it with `if let v = " + text + "`, give a fallback with `??`, or insist with `" + text +
            "!`");
  return cx.error(value->span);
}

ExprRef report_no_value(Context& cx, ExprRef statement) {
  const ExprRef culprit = last_value(statement);
  if (culprit->is(Family::Step)) {
    cx.report(diag::StepInExpression, culprit->span)
        .hint(culprit->op == Op::Perform
                  ? "to learn whether an action succeeds, write `try { ... } else { ... }`; "
                    "for a result, let it write a var"
                  : "make it a statement of its own");
    return cx.error(statement->span);
  }
  Report report = cx.report(diag::NoValue, culprit->span);
  if ((culprit->op == Op::If || culprit->op == Op::IfLet) && culprit->operands.size() == 2) {
    report.hint("an `if` has a value only if it has an `else`");
  } else if (culprit->op == Op::Call) {
    report.label(cx.program.functions[culprit->as<FunctionId>()].span, "this has no result type")
        .hint("write one after the parameters, as in `-> int`");
  } else if (culprit != statement) {
    report.hint("the value of a block is that of its last expression");
  }
  return cx.error(statement->span);
}

}  // namespace gai::check
