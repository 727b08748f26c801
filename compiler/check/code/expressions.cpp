// Dispatches each expression to the `check_node` for its construct, and does the work that all constructs
// share.
#include "compiler/check/code/code.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/typing/written_types.h"

namespace gai::check {

ExprRef check_expr(Context& cx, const ast::Expr& expr, TypeRef expected) {
  const Override deeper(cx.depth, cx.depth + 1);
  const auto check_construct = [&]<typename Node>(const Node& node) {
    if constexpr (std::is_same_v<Node, ast::Error>) {
      return cx.error(expr.span);
    } else if constexpr (std::is_same_v<Node, ast::Lambda>) {
      cx.report(diag::UnexpectedLambda, expr.span).hint("only a list's methods, such as `filter`, take one");
      return cx.error(expr.span);
    } else {
      return check_node(cx, node, expr.span, expected);
    }
  };
  if (const ExprRef step = check_disguised_step(cx, expr, expected)) return step;
  const ExprRef result = std::visit(check_construct, expr.node);
  if (failed(result)) return result;
  if (failed(within_limits(cx, result->type, expr.span))) return cx.error(expr.span);
  if (cx.index != nullptr) cx.index->expressions.push_back({expr.span, result->type});
  return result->type == expected ? result : decay(cx, result);
}

ExprRef check_value(Context& cx, const ast::Expr& expr, TypeRef expected) {
  const ExprRef value = check_expr(cx, expr, expected == cx.unit_type ? nullptr : expected);
  return value->type == cx.unit_type ? report_no_value(cx, value) : value;
}

ExprRef check_as(Context& cx, const ast::Expr& expr, TypeRef type) {
  return coerce(cx, check_expr(cx, expr, type), type);
}

ExprRef check_cell(Context& cx, const ast::Expr& expr, std::string_view who) {
  const ExprRef cell = check_value(cx, expr);
  return without_optional(cell->type)->is_cell() ? cell : unsuitable(cx, cell, who, "a cell");
}

ExprRef with_purity_limit(Context& cx, ExprRef code, Limit limit, std::string_view what) {
  cx.roots.push_back({code, limit, what});
  return code;
}

ExprRef check_pure(Context& cx, const ast::ExprPtr& expr, TypeRef type, std::string_view what) {
  return expr ? with_purity_limit(cx, check_as(cx, *expr, type), Limit::Pure, what) : nullptr;
}

}  // namespace gai::check
