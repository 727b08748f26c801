// Unary and binary operators, `is` and `as`.
#include "compiler/check/code/code.h"
#include "compiler/check/code/overloads.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/typing/written_types.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

const Overloads& operator_overloads(Op op) {
  using enum TypeKind;
  static const Overloads kAdd{{{Int, Int}, Int},           {{Float, Float}, Float},
                              {{Instant, Float}, Instant}, {{Float, Instant}, Instant},
                              {{Point, Arrow}, Point},     {{Arrow, Point}, Point},
                              {{Arrow, Arrow}, Arrow},     {{Point3, Arrow3}, Point3},
                              {{Arrow3, Point3}, Point3},  {{Arrow3, Arrow3}, Arrow3}};
  static const Overloads kSubtract{{{Int, Int}, Int},           {{Float, Float}, Float},
                                   {{Instant, Float}, Instant}, {{Instant, Instant}, Float},
                                   {{Point, Arrow}, Point},     {{Point, Point}, Arrow},
                                   {{Arrow, Arrow}, Arrow},     {{Point3, Arrow3}, Point3},
                                   {{Point3, Point3}, Arrow3},  {{Arrow3, Arrow3}, Arrow3}};
  static const Overloads kMultiply{{{Int, Int}, Int},         {{Float, Float}, Float},
                                   {{Arrow, Float}, Arrow},   {{Float, Arrow}, Arrow},
                                   {{Arrow3, Float}, Arrow3}, {{Float, Arrow3}, Arrow3}};
  static const Overloads kDivide{
      {{Int, Int}, Int}, {{Float, Float}, Float}, {{Arrow, Float}, Arrow}, {{Arrow3, Float}, Arrow3}};
  static const Overloads kRemainder{{{Int, Int}, Int}, {{Float, Float}, Float}};
  static const Overloads kOrder{{{Int, Int}, Bool}, {{Float, Float}, Bool}, {{Instant, Instant}, Bool}};
  switch (op) {
    case Op::Add: return kAdd;
    case Op::Subtract: return kSubtract;
    case Op::Multiply: return kMultiply;
    case Op::Divide: return kDivide;
    case Op::Remainder: return kRemainder;
    default: return kOrder;
  }
}

bool is_ordering(Op op) {
  return op == Op::Less || op == Op::LessEqual || op == Op::Greater || op == Op::GreaterEqual;
}

Op binary_op(ast::BinaryOp op) {
  switch (op) {
    case ast::BinaryOp::Or: return Op::Or;
    case ast::BinaryOp::And: return Op::And;
    case ast::BinaryOp::Equal: return Op::Equal;
    case ast::BinaryOp::NotEqual: return Op::NotEqual;
    case ast::BinaryOp::Less: return Op::Less;
    case ast::BinaryOp::LessEqual: return Op::LessEqual;
    case ast::BinaryOp::Greater: return Op::Greater;
    case ast::BinaryOp::GreaterEqual: return Op::GreaterEqual;
    case ast::BinaryOp::Coalesce: return Op::IfLet;
    case ast::BinaryOp::Range: return Op::Range;
    case ast::BinaryOp::Add: return Op::Add;
    case ast::BinaryOp::Subtract: return Op::Subtract;
    case ast::BinaryOp::Multiply: return Op::Multiply;
    case ast::BinaryOp::Divide: return Op::Divide;
    case ast::BinaryOp::Remainder: return Op::Remainder;
  }
  return Op::Error;
}

std::string_view sign_of(Op op) {
  switch (op) {
    case Op::Add: return "+";
    case Op::Subtract: return "-";
    case Op::Multiply: return "*";
    case Op::Divide: return "/";
    case Op::Remainder: return "%";
    case Op::Less: return "<";
    case Op::LessEqual: return "<=";
    case Op::Greater: return ">";
    case Op::GreaterEqual: return ">=";
    case Op::Equal: return "==";
    default: return "!=";
  }
}

std::string operand_hint(const Context& cx, Op op, ExprRef left, ExprRef right) {
  const auto either = [&](TypeKind kind) { return left->type->is(kind) || right->type->is(kind); };
  if (op == Op::Add && is_point(left->type) && is_point(right->type)) {
    return "a point moves by an arrow, and `lerp(p, q, 0.5)` is halfway between two points";
  }
  if (op == Op::Add && left->type->is(TypeKind::List) && !right->type->is(TypeKind::List)) {
    return "to add one element, write " + backticked("[" + excerpt(cx, right->span) + "]");
  }
  if (op == Op::Subtract && left->type->is(TypeKind::List))
    return "`xs.without(x)` leaves an element out, and `xs -= ys` removes several";
  if (op == Op::Add && either(TypeKind::String))
    return "strings cannot be joined, but `print` takes several values";
  if (either(TypeKind::Instant) && (is_number(left->type) || is_number(right->type))) {
    return "`instant(5)` is five seconds after the start, and `time - instant(0)` is a float";
  }
  return {};
}

ExprRef report_operands(Context& cx, Op op, ExprRef left, ExprRef right, Span op_span) {
  for (const ExprRef side : {left, right}) {
    const bool is_equality = op == Op::Equal || op == Op::NotEqual;
    if (!is_equality && side->type->is(TypeKind::Optional) && side->op != Op::None)
      return report_may_be_none(cx, side);
  }
  Report report =
      cx.report(diag::BadOperands, op_span, sign_of(op), cx.name_of(left->type), cx.name_of(right->type));
  if (std::string hint = operand_hint(cx, op, left, right); !hint.empty()) report.hint(hint);
  return cx.error(op_span);
}

ExprRef check_coalesce(Context& cx, const ast::Binary& node, Span span, TypeRef expected) {
  const ExprRef optional = check_value(cx, *node.left);
  const bool is_optional = optional->type->is(TypeKind::Optional);
  if (expected == cx.unit_type) expected = nullptr;
  const TypeRef hint =
      expected != nullptr ? expected : without_percents(cx, without_optional(optional->type));
  const ExprRef fallback = check_value(cx, *node.right, hint);
  if (!is_optional) return report_never_none(cx, optional, "`??`");
  const LocalId present = temporary(cx, optional->type->element, span);
  std::vector<ExprRef> branches{decay(cx, read_local(cx, present, optional->span)), fallback};
  const TypeRef type = join_branches(cx, branches, expected);
  return cx.make(Op::IfLet, type, span, {optional, branches[0], branches[1]}, present);
}

// Each side is a hint for the other, and a map literal needs one most.
std::pair<ExprRef, ExprRef> check_sides(Context& cx, const ast::Binary& node, TypeRef left_hint) {
  const auto hint_from = [&](ExprRef side) { return without_percents(cx, side->type); };
  if (std::holds_alternative<ast::MapLiteral>(node.left->node)) {
    const ExprRef right = check_value(cx, *node.right);
    return {check_value(cx, *node.left, hint_from(right)), right};
  }
  const ExprRef left = check_value(cx, *node.left, left_hint);
  return {left, check_value(cx, *node.right, left->type->element != nullptr ? hint_from(left) : nullptr)};
}

TypeRef check_cell_type(Context& cx, const ast::Type& written, std::string_view who) {
  const TypeRef type = resolve_type(cx, written);
  if (failed(type) || type->is_cell()) return type;
  Report report =
      cx.report(diag::UnsuitableType, written.span, who, "a cell type or a behaviour", cx.name_of(type));
  if (is_number(type)) report.hint("numbers convert with `int(x)` and `float(x)`");
  return cx.error_type;
}

}  // namespace

ExprRef apply_operator(Context& cx, Op op, ExprRef left, ExprRef right, Span op_span, Span span) {
  if (failed(left) || failed(right)) return cx.error(span);
  const bool is_equality = op == Op::Equal || op == Op::NotEqual;
  if (is_equality || (op == Op::Add && left->type->is(TypeKind::List) && right->type->is(TypeKind::List))) {
    const TypeRef type = common_type(cx, left->type, right->type);
    if (type == nullptr) return report_operands(cx, op, left, right, op_span);
    if (is_equality) {
      check_brain_names(cx, left, right);
      check_brain_names(cx, right, left);
    }
    return cx.make(op, is_equality ? cx.bool_type : type, span,
                   {coerce(cx, left, type), coerce(cx, right, type)});
  }
  if (left->type->is(TypeKind::Enum) && left->type == right->type && is_ordering(op))
    return cx.make(op, cx.bool_type, span, {left, right});
  const std::vector<ExprRef> sides{left, right};
  const Overload& overload = closest_overload(cx, operator_overloads(op), sides);
  if (fitting_arguments(cx, overload, sides) < sides.size())
    return report_operands(cx, op, left, right, op_span);
  return apply_overload(cx, overload, op, sides, span);
}

ExprRef check_node(Context& cx, const ast::Binary& node, Span span, TypeRef expected) {
  const Op op = binary_op(node.op);
  if (op == Op::IfLet) return check_coalesce(cx, node, span, expected);
  if (op == Op::And || op == Op::Or) {
    return cx.make(op, cx.bool_type, span,
                   {check_as(cx, *node.left, cx.bool_type), check_as(cx, *node.right, cx.bool_type)});
  }
  if (op == Op::Range) {
    return cx.make(op, cx.types.list(cx.int_type), span,
                   {check_as(cx, *node.left, cx.int_type), check_as(cx, *node.right, cx.int_type)});
  }
  const bool joins_lists = op == Op::Add && expected != nullptr && expected->is(TypeKind::List);
  const auto [left, right] = check_sides(cx, node, joins_lists ? expected : nullptr);
  return apply_operator(cx, op, left, right, node.op_span, span);
}

ExprRef check_node(Context& cx, const ast::Unary& node, Span span, TypeRef /*expected*/) {
  if (node.op == ast::UnaryOp::Not) {
    return cx.make(Op::Not, cx.bool_type, span, {check_as(cx, *node.operand, cx.bool_type)});
  }
  const ExprRef operand = check_value(cx, *node.operand);
  const TypeRef type = operand->type;
  if (node.op == ast::UnaryOp::Unwrap) {
    if (!type->is(TypeKind::Optional)) return report_never_none(cx, operand, "`!`");
    return cx.make(Op::Unwrap, type->element, span, {operand});
  }
  if (!is_number(type) && !is_arrow(type)) return unsuitable(cx, operand, "`-`", "a number or an arrow");
  return cx.make(Op::Negate, type, span, {operand});
}

ExprRef check_node(Context& cx, const ast::Is& node, Span span, TypeRef /*expected*/) {
  const TypeRef type = check_cell_type(cx, *node.type, "`is`");
  const ExprRef cell = failed(type) ? check_expr(cx, *node.operand) : check_cell(cx, *node.operand, "`is`");
  return cx.make(Op::Is, cx.bool_type, span, {cell}, type);
}

ExprRef check_node(Context& cx, const ast::As& node, Span span, TypeRef /*expected*/) {
  const TypeRef type = check_cell_type(cx, *node.type, "`as`");
  const ExprRef cell = failed(type) ? check_expr(cx, *node.operand) : check_cell(cx, *node.operand, "`as`");
  return cx.make(Op::As, cx.types.optional(type), span, {cell});
}

}  // namespace gai::check
