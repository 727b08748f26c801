#include "compiler/ir/rewrite.h"

namespace gai::ir {
namespace {

bool is_part(const Expr& place) {
  return place.op == Op::Field || place.op == Op::Index || place.op == Op::Lookup;
}

const Expr* map_place(Module& module, const Expr* place, const Rewrite& rewrite) {
  if (!is_part(*place)) return map_operands(module, place, rewrite);
  std::vector<const Expr*> operands{map_place(module, place->operands[0], rewrite)};
  if (place->op != Op::Field) operands.push_back(rewrite(place->operands[1]));
  return with_operands(module, place, std::move(operands));
}

}  // namespace

const Expr* map_values(Module& module, const Expr* expr, const Rewrite& rewrite) {
  if (expr->op != Op::Assign && expr->op != Op::Write) return map_operands(module, expr, rewrite);
  return with_operands(module, expr,
                       {map_place(module, expr->operands[0], rewrite), rewrite(expr->operands[1])});
}

const Expr* substitute(Module& module, const Expr* code,
                       const std::map<const Expr*, const Expr*>& replacements) {
  if (const auto found = replacements.find(code); found != replacements.end()) return found->second;
  return map_operands(module, code,
                      [&](const Expr* operand) { return substitute(module, operand, replacements); });
}

const Expr* with_marks(Module& module, const Expr* expr, uint32_t marks) {
  if (marks == expr->marks) return expr;
  return module.add({expr->op, expr->type, expr->span, expr->detail, expr->operands, marks});
}

const Expr* add_mark(Module& module, const Expr* expr, Mark mark) {
  return with_marks(module, expr, expr->marks | mark);
}

const Expr* replace(Module& module, const Expr& expr, Op op, Expr::Detail detail,
                    std::vector<const Expr*> operands) {
  return module.add({op, expr.type, expr.span, std::move(detail), std::move(operands), expr.marks});
}

const Expr* with_root(Module& module, const Expr* place, const Expr* root) {
  if (!is_part(*place)) return root;
  std::vector<const Expr*> operands = place->operands;
  operands[0] = with_root(module, operands[0], root);
  return with_operands(module, place, std::move(operands));
}

}  // namespace gai::ir
