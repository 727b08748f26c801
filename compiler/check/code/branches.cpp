// `if` and `if let`. Branches need a common type only where their value is used.
#include <algorithm>

#include "compiler/check/code/code.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"

namespace gai::check {
namespace {

// What follows `if let v =`.
ExprRef check_bound_value(Context& cx, const ast::Name& binding, const ast::Expr& written) {
  const auto* joined = std::get_if<ast::Binary>(&written.node);
  if (joined != nullptr && (joined->op == ast::BinaryOp::And || joined->op == ast::BinaryOp::Or)) {
    cx.report(diag::BindingWithCondition, joined->op_span)
        .hint("give it an `if` of its own: `if let " + binding.text + " = ... { if ... { } }`");
    return cx.error(written.span);
  }
  const ExprRef value = check_value(cx, written);
  return value->type->is(TypeKind::Optional) ? value : report_never_none(cx, value, "`if let`");
}

}  // namespace

TypeRef join_branches(Context& cx, std::vector<ExprRef>& branches, TypeRef expected) {
  const auto diverges = [&](ExprRef branch) { return branch->type == cx.never_type; };
  if (std::ranges::all_of(branches, diverges)) return cx.never_type;
  if (expected == cx.unit_type) return cx.unit_type;
  const TypeRef type = common_type_of(cx, branches, expected);
  for (ExprRef& branch : branches) branch = coerce(cx, branch, type);
  return type;
}

ExprRef check_node(Context& cx, const ast::If& node, Span span, TypeRef expected) {
  if (!node.else_branch) expected = cx.unit_type;
  Expr* result = cx.make(node.binding ? Op::IfLet : Op::If, cx.unit_type, span);
  const ExprRef condition = node.binding ? check_bound_value(cx, *node.binding, *node.condition)
                                         : check_as(cx, *node.condition, cx.bool_type);
  std::vector<ExprRef> branches;
  {
    const LocalScope scope(cx, node.then_branch->span);
    if (node.binding) result->detail = declare_local(cx, *node.binding, without_optional(condition->type));
    branches.push_back(check_expr(cx, *node.then_branch, expected));
  }
  if (node.else_branch) {
    branches.push_back(check_expr(cx, *node.else_branch, expected));
    result->type = join_branches(cx, branches, expected);
  }
  result->operands = {condition};
  result->operands.insert(result->operands.end(), branches.begin(), branches.end());
  return result;
}

}  // namespace gai::check
