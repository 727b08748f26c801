// LLVM does the ordinary inlining. This pass writes out only what later passes must see into: the methods
// that a kernel calls on its own cell, so that their writes gather too, and in lanes every function that is
// not too large. It also gives each `spawn` all its vars.
#include "compiler/lower/functions/functions.h"
#include "compiler/lower/kernel.h"
#include "compiler/lower/passes/passes.h"

namespace gai::lower {

using namespace check;

namespace {

class Inliner {
 public:
  explicit Inliner(const PassContext& context)
      : context_(context), lowering_(context.lowering), in_lanes_(context.mode == ir::Mode::Lanes) {}

  const Expr* visit(const Expr* code) {
    const Expr* expr =
        ir::map_values(lowering_.module, code, [&](const Expr* operand) { return visit(operand); });
    if (in_lanes_) ++lane_nodes_;
    if (expr->op == Op::Spawn && !in_lanes_) return with_defaults(*expr);
    if (expr->op != Op::Call || !should_inline(*expr)) return expr;
    ir::Nodes operands = expr->operands;
    operands.push_back(
        expanded(function_body(lowering_, lowering_.program.functions[expr->as<FunctionId>()])));
    return ir::replace(lowering_.module, *expr, Op::Inline, expr->detail, std::move(operands));
  }

 private:
  const Expr* expanded(const Expr* code) { return visit(prepare(context_, code)); }

  bool should_inline(const Expr& call) const {
    // Lanes of this size are refused anyway.
    if (lane_nodes_ > 2 * kLargestLanes) return false;
    const Function& function = lowering_.program.functions[call.as<FunctionId>()];
    if (function.purity != Purity::Pure)
      return context_.function.kind == ir::Kind::Kernel && lowering_.plan.expands_in_kernel(call);
    if (!in_lanes_ || function.is_extern) return false;
    const Traits traits = lowering_.analysis.of(*function.body);
    if (!function.owner || is_self(call[0])) return traits.own_size <= kLargestExpansion;
    return has_one_type(lowering_.program, call[0]) && traits.is_flat && traits.size <= kLargestExpansion;
  }

  // The given vars are computed first, then the defaults. The Spawn is left with every var, in the record's
  // order.
  const Expr* with_defaults(const Expr& spawn) {
    const Program& program = lowering_.program;
    const ir::Builder build = lowering_.at(spawn.span);
    ir::Nodes statements;
    std::map<MemberId, const Expr*> vars;
    const auto set = [&](MemberId var, const Expr* value) {
      vars[var] = value->op == Op::Literal ? value : build.bind(statements, program.members[var].name, value);
    };
    for (const Expr* given : spawn.operands) set(given->as<MemberId>(), given->operands[0]);

    ir::Nodes record;
    for (const Initialiser& initialiser : program.classes[spawn.as<ClassId>()].initialisers) {
      if (!vars.contains(initialiser.var)) {
        const Expr* value = expanded(with_vars(lowering_.module, initialiser.default_value, vars));
        const bool asks = lowering_.analysis.of(*value).depends_on_asker;
        set(initialiser.var, asks ? build.make(Op::Anonymous, value->type, {value}) : value);
      }
      record.push_back(vars.at(initialiser.var));
    }
    statements.push_back(ir::with_operands(lowering_.module, &spawn, std::move(record)));
    return build.sequence(std::move(statements));
  }

  const PassContext& context_;
  Lowering& lowering_;
  bool in_lanes_;
  uint32_t lane_nodes_ = 0;
};

}  // namespace

const Expr* inline_calls(const PassContext& context, const Expr* code) {
  return Inliner(context).visit(code);
}

}  // namespace gai::lower
