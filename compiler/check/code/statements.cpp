// Blocks, locals and loops.
#include "compiler/check/code/code.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/typing/written_types.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

// Some expressions look as if they changed something.
void warn_if_meant_as_change(Context& cx, const Expr& dropped) {
  if (dropped.op == Op::Equal) {
    cx.report(diag::UnusedValue, dropped.span).hint("`==` compares; `=` assigns, and `expect` checks");
  } else if (dropped.is(Builtin::Without) || dropped.is(Builtin::SortBy) || dropped.is(Builtin::Filter) ||
             dropped.is(Builtin::Reversed) || dropped.is(Builtin::Skip)) {
    cx.report(diag::UnusedValue, dropped.span)
        .hint("the method gives a new value, and leaves the old one as it is");
  }
}

// A line that starts with `-` is a new statement. If that drops its own value or the previous line's, it was
// probably meant to continue that line.
void warn_of_leading_minus(Context& cx, Span statement, bool is_dropped, const Expr& before) {
  const Span first{statement.file, statement.begin, statement.begin + 1};
  const bool drops_value =
      is_dropped || is_number(before.type) || is_arrow(before.type) || is_point(before.type);
  if (drops_value && excerpt(cx, first) == "-")
    cx.report(diag::LeadingMinus, first).hint("to subtract, end the line before with it");
}

ExprRef check_statement(Context& cx, const ast::Error& node, Span span, TypeRef /*expected*/) {
  if (node.name) declare_local(cx, *node.name, cx.error_type, true);
  return cx.error(span);
}

ExprRef check_statement(Context& cx, const ast::ExprStmt& node, Span /*span*/, TypeRef expected) {
  const ExprRef value = check_expr(cx, *node.value, expected);
  if (expected == cx.unit_type) warn_if_meant_as_change(cx, *value);
  return value;
}

ExprRef check_statement(Context& cx, const ast::Local& node, Span span, TypeRef /*expected*/) {
  TypeRef type = resolve_optional_type(cx, node.type);
  const ExprRef value = check_initial_value(cx, node.name, type, *node.value);
  return cx.make(Op::Let, cx.unit_type, span, {value}, declare_local(cx, node.name, type, node.is_mutable));
}

ExprRef check_loop_body(Context& cx, const ast::Block& body, bool& breaks) {
  const Override in_loop(cx.frame->loop_breaks, &breaks);
  return check_node(cx, body, body.span, cx.unit_type);
}

ExprRef check_statement(Context& cx, const ast::For& node, Span span, TypeRef /*expected*/) {
  const auto [sequence, element] = as_sequence(cx, check_value(cx, *node.sequence), *node.sequence);
  const LocalScope scope(cx, node.body.span);
  const LocalId local = declare_local(cx, node.variable, element);
  bool breaks = false;
  return cx.make(Op::For, cx.unit_type, span, {sequence, check_loop_body(cx, node.body, breaks)}, local);
}

ExprRef check_statement(Context& cx, const ast::While& node, Span span, TypeRef expected) {
  const ExprRef condition = check_as(cx, *node.condition, cx.bool_type);
  bool breaks = false;
  const ExprRef body = check_loop_body(cx, node.body, breaks);
  // `while true` may stand where a value is wanted, if only a `return` leaves it.
  const bool is_endless = !breaks && condition->op == Op::Literal && condition->as<bool>();
  const bool is_value = expected != nullptr && expected != cx.unit_type;
  return cx.make(Op::While, is_endless && is_value ? cx.never_type : cx.unit_type, span, {condition, body});
}

template <typename Node>
ExprRef check_statement(Context& cx, const Node& node, Span span, TypeRef expected) {
  return check_node(cx, node, span, expected);
}

}  // namespace

ExprRef check_initial_value(Context& cx, const ast::Name& name, TypeRef& type, const ast::Expr& value) {
  if (type != nullptr) return check_as(cx, value, type);
  const ExprRef checked = check_value(cx, value);
  type = inferred_type(cx, name, checked);
  return checked;
}

std::pair<ExprRef, TypeRef> as_sequence(Context& cx, ExprRef sequence, const ast::Expr& written) {
  const TypeRef type = sequence->type;
  if (type->is(TypeKind::List)) return {sequence, type->element};
  if (without_optional(type)->is(TypeKind::List)) return {report_may_be_none(cx, sequence), cx.error_type};
  if (!failed(type)) {
    Report report = cx.report(diag::UnsuitableType, written.span, "`for`", "a list", cx.name_of(type));
    const std::string text = excerpt(cx, written.span);
    if (type->is(TypeKind::Map)) report.hint("go through `" + text + ".keys()` or `" + text + ".values()`");
    if (type->is(TypeKind::Int)) report.hint("to count up to it, write " + backticked("0.." + text));
  }
  return {cx.error(written.span), cx.error_type};
}

ExprRef check_node(Context& cx, const ast::Block& node, Span span, TypeRef expected) {
  const Override deeper(cx.depth, cx.depth + 1);
  const LocalScope scope(cx, span);
  Expr* block = cx.make(Op::Block, cx.unit_type, span);
  for (const ast::Stmt& statement : node.statements) {
    const TypeRef wanted = &statement == &node.statements.back() ? expected : cx.unit_type;
    const ExprRef checked = std::visit(
        [&](const auto& one) { return check_statement(cx, one, statement.span, wanted); }, statement.node);
    // What cannot be reached is checked, and left out.
    if (block->type == cx.never_type) continue;
    if (!block->operands.empty() && !failed(checked))
      warn_of_leading_minus(cx, statement.span, wanted == cx.unit_type, *block->operands.back());
    block->operands.push_back(checked);
    if (checked->type == cx.never_type || wanted != cx.unit_type) block->type = checked->type;
  }
  return block;
}

}  // namespace gai::check
