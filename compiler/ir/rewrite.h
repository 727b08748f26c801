// The steps that passes are made of. Nodes never change, so a pass copies the path to what it replaces, and
// returns the very node that it was given where it has nothing to do.
#pragma once

#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "compiler/ir/module.h"

namespace gai::ir {

using Rewrite = std::function<const Expr*(const Expr*)>;

// `pool` is a Module or a check::Program.
template <typename Pool>
const Expr* with_operands(Pool& pool, const Expr* expr, std::vector<const Expr*> operands) {
  if (operands == expr->operands) return expr;
  return pool.add({expr->op, expr->type, expr->span, expr->detail, std::move(operands), expr->marks});
}

// The node with each operand rewritten. The constant of a Data node is no code, and stays.
template <typename Pool>
const Expr* map_operands(Pool& pool, const Expr* expr, const Rewrite& rewrite) {
  // Most passes change few nodes, so the operands are copied only once one differs.
  std::vector<const Expr*> changed;
  for (size_t i = expr->op == Op::Data ? 1 : 0; i < expr->operands.size(); ++i) {
    const Expr* operand = rewrite(expr->operands[i]);
    if (operand == expr->operands[i]) continue;
    if (changed.empty()) changed = expr->operands;
    changed[i] = operand;
  }
  return changed.empty() ? expr : with_operands(pool, expr, std::move(changed));
}

// The same, but only for what is computed: of the place of an Assign or a Write, the cell and the keys.
const Expr* map_values(Module& module, const Expr* expr, const Rewrite& rewrite);

// The code with each of the keys replaced by its value.
const Expr* substitute(Module& module, const Expr* code,
                       const std::map<const Expr*, const Expr*>& replacements);

// The node with `marks` in place of its own.
const Expr* with_marks(Module& module, const Expr* expr, uint32_t marks);
const Expr* add_mark(Module& module, const Expr* expr, Mark mark);

// Another operation with the node's type, position and marks.
const Expr* replace(Module& module, const Expr& expr, Op op, Expr::Detail detail = {},
                    std::vector<const Expr*> operands = {});

// The place with another Local, Global or Member at its root.
const Expr* with_root(Module& module, const Expr* place, const Expr* root);

}  // namespace gai::ir
