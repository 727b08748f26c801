// The planner runs the script's own conditions and effects on states that it only imagines. So in such code
// each read of one of the domain's variables asks the planner, and so does each function that the code calls,
// through a copy of its own. A function that reads none of them is shared with the real world.
#include "compiler/lower/passes/passes.h"
#include "compiler/lower/planning/goal_code.h"

namespace gai::lower {

using namespace check;

const Expr* imagine_reads(const PassContext& context, const Expr* code) {
  if (context.imagined == nullptr) return code;
  Lowering& lowering = context.lowering;
  const Domain& domain = context.imagined->domain;
  const Expr* expr = ir::map_values(lowering.module, code,
                                    [&](const Expr* operand) { return imagine_reads(context, operand); });

  if (expr->op == Op::Call) {
    const Expr* callee = lowering.analysis.definition(*expr);
    const bool is_affected = callee != nullptr && context.imagined->variables.reaches(*callee);
    return is_affected ? ir::add_mark(lowering.module, expr, ir::kImagined) : expr;
  }

  const std::optional<Subject> subject = subject_of(lowering.program, *expr);
  const auto found = subject ? domain.numbers.find(*subject) : domain.numbers.end();
  if (found == domain.numbers.end()) return expr;
  const bool is_query = expr->has(kReadsPositions);
  if (is_query && !domain.variables[found->second].is_planned) return expr;
  return ir::replace(lowering.module, *expr, is_query ? Op::ImaginedQuery : Op::ImaginedRead,
                     static_cast<int32_t>(found->second), expr->operands);
}

}  // namespace gai::lower
