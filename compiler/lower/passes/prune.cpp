// Control leaves at an operand of type Never, as in `1 + { return }`, so the node that takes it is not
// needed. After this pass, no operation has to deal with an operand that gives no value.
#include <algorithm>
#include <span>

#include "compiler/lower/passes/passes.h"

namespace gai::lower {

using namespace check;

namespace {

// The values that the node needs before it does anything, in order.
ir::Nodes needed_values(const Expr& expr) {
  if (expr.op == Op::Block || expr.op == Op::Let || expr.op == Op::Lambda || expr.op == Op::Given ||
      expr.has(kRegion))
    return {};
  if (expr.has(kBranches)) return {expr.operands.front()};
  const bool has_place = expr.op == Op::Assign || expr.op == Op::Write;
  ir::Nodes values;
  for (const Expr* operand : std::span(expr.operands).subspan(has_place ? 1 : 0)) {
    if (operand->op != Op::Lambda)
      values.push_back(operand->op == Op::Given ? operand->operands[0] : operand);
  }
  return values;
}

bool may_return(const Expr& code) {
  if (code.op == Op::Returnable) return false;
  return code.op == Op::Return ||
         std::ranges::any_of(code.operands, [](const Expr* operand) { return may_return(*operand); });
}

}  // namespace

const Expr* prune(const PassContext& context, const Expr* code) {
  ir::Module& module = context.lowering.module;
  const Expr* expr =
      ir::map_values(module, code, [&](const Expr* operand) { return prune(context, operand); });
  if (expr->op == Op::Returnable && (*expr)[0].type == expr->type && !may_return((*expr)[0]))
    return &(*expr)[0];

  ir::Nodes values = needed_values(*expr);
  const auto exit =
      std::ranges::find_if(values, [](const Expr* value) { return value->type->is(TypeKind::Never); });
  if (exit == values.end()) return expr;
  values.erase(exit + 1, values.end());
  return context.lowering.at(expr->span).make(Op::Block, expr->type, std::move(values));
}

}  // namespace gai::lower
