// A failing `expect` shows the values that its condition was made of: the sides of a comparison and the
// arguments of a test, but not what is plain from the text.
#include "compiler/lower/passes/passes.h"

namespace gai::lower {

using namespace check;

namespace {

const Expr* mark_parts(ir::Module& module, const Expr* expr, bool shows_itself) {
  if (expr->op == Op::Lambda || is_spelled_out(*expr)) return expr;
  const bool is_wrapper = expr->op == Op::Convert || expr->op == Op::Some;
  const bool is_test = expr->type->is(TypeKind::Bool) && (is_operator(*expr) || expr->op == Op::Builtin ||
                                                          expr->op == Op::Call || expr->op == Op::Is);
  if (is_wrapper || is_operator(*expr) || is_test)
    expr = ir::map_operands(module, expr,
                            [&](const Expr* operand) { return mark_parts(module, operand, true); });
  const bool is_shown = shows_itself && !is_wrapper && !(is_test && is_operator(*expr));
  return is_shown ? ir::add_mark(module, expr, ir::kShown) : expr;
}

const Expr* mark_condition(ir::Module& module, const Expr* condition) {
  // That a call gave `false` goes without saying.
  return mark_parts(module, condition, condition->op != Op::Builtin && condition->op != Op::Call);
}

// An `always` rule is a block, and shows the values of its last expression.
const Expr* mark_rule(ir::Module& module, const Expr* rule) {
  if (rule->op != Op::Block) return mark_condition(module, rule);
  return ir::map_operands(module, rule, [&](const Expr* part) {
    return part == rule->operands.back() ? mark_rule(module, part) : part;
  });
}

}  // namespace

const Expr* mark_shown_values(const PassContext& context, const Expr* code) {
  if (context.mode != ir::Mode::Host) return code;
  ir::Module& module = context.lowering.module;
  code =
      ir::map_values(module, code, [&](const Expr* operand) { return mark_shown_values(context, operand); });
  if (code->op != Op::Expect) return code;
  const bool is_rule = std::holds_alternative<std::string>(code->detail);
  return ir::map_operands(module, code, [&](const Expr* condition) {
    return is_rule ? mark_rule(module, condition) : mark_condition(module, condition);
  });
}

}  // namespace gai::lower
