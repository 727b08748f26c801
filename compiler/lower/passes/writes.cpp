// A write usually goes to a log, and lands after the phase. The running cell's own writes are marked, since
// they land first. In a kernel most of them need no log at all: they become assignments to locals, which the
// kernel's Transaction stores once.
#include "compiler/lower/passes/passes.h"

namespace gai::lower {

using namespace check;

const Expr* gather_writes(const PassContext& context, const Expr* code) {
  if (context.mode == ir::Mode::Host) return code;
  Lowering& lowering = context.lowering;
  const ir::Function& function = context.function;
  const ir::Builder build = lowering.at(function.span);

  ir::Nodes statements;
  std::map<MemberId, LocalId> gathered;
  if (function.kind == ir::Kind::Kernel) {
    for (const MemberId id : lowering.plan.cell_type(*function.self).kernel.gathered) {
      const Member& var = lowering.program.members[id];
      gathered[id] = build.declare("next_" + var.name, var.type, true);
      statements.push_back(
          build.let(gathered[id], build.make(Op::Member, var.type, {build.self(*function.self)}, id)));
    }
  }

  const ir::Rewrite visit = [&](const Expr* node) {
    const Expr* expr = ir::map_values(lowering.module, node, visit);
    if (expr->op == Op::Transaction) {
      ir::Nodes operands = expr->operands;
      for (const auto& [var, local] : gathered)
        operands.push_back(build.statement(Op::Given, {build.read(local)}, var));
      return ir::with_operands(lowering.module, expr, std::move(operands));
    }
    if (expr->op != Op::Write) return expr;
    const Expr& root = root_of((*expr)[0]);
    if (root.op != Op::Member || !is_running_cell(function, root[0])) return expr;
    const auto local = gathered.find(root.as<MemberId>());
    if (local == gathered.end()) return ir::add_mark(lowering.module, expr, ir::kOwn);
    const Expr* place = ir::with_root(lowering.module, expr->operands[0], build.read(local->second));
    return ir::replace(lowering.module, *expr, Op::Assign, expr->detail, {place, expr->operands[1]});
  };
  statements.push_back(visit(code));
  return build.sequence(std::move(statements));
}

}  // namespace gai::lower
