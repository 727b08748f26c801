#include "compiler/lower/kernel.h"

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

// Sorts the writes that `update` blocks make into those that can gather in registers and those for the log.
class WriteWalk {
 public:
  explicit WriteWalk(const Plan& plan) : plan_(plan) {}

  void visit(const Expr& expr, bool in_kernel) {
    if (!plan_.analysis.of(expr).changes) return;
    for (const Expr* operand : expr.operands) visit(*operand, in_kernel);
    if (expr.op == Op::Call) {
      visit_call(expr, in_kernel);
    } else if (expr.op == Op::Write) {
      const Expr& root = root_of(expr[0]);
      const bool is_own = root.op == Op::Member && is_self(root[0]);
      const bool gathers = is_own && in_kernel && !plan_.layout(root.type).holds_lists;
      if (is_own) (gathers ? written_ : logged_).insert(root.as<MemberId>());
      has_effects_ |= !gathers;
    } else if (expr.op == Op::Draw) {
      draws_shapes_ = true;
    } else {
      has_effects_ |= expr.has(kEffect);
    }
  }

  void fill(Kernel& kernel) const {
    std::ranges::set_difference(written_, logged_, std::back_inserter(kernel.gathered));
    kernel.has_effects = has_effects_;
    kernel.draws_shapes = draws_shapes_;
  }

 private:
  void visit_call(const Expr& call, bool in_kernel) {
    const Function& function = plan_.program.functions[call.as<FunctionId>()];
    if (function.purity == Purity::Pure) return;
    const bool expands = in_kernel && plan_.expands_in_kernel(call);
    has_effects_ |= !expands;
    if (function.owner && is_self(call[0]) && seen_.emplace(function.body, expands).second) {
      visit(*function.body, expands);
    }
  }

  const Plan& plan_;
  std::set<MemberId> written_;
  std::set<MemberId> logged_;
  std::set<std::pair<const Expr*, bool>> seen_;
  bool has_effects_ = false;
  bool draws_shapes_ = false;
};

// Whether the code is flat while no recorder looks on, and so nothing is drawn.
bool is_flat_unwatched(const Plan& plan, const Expr& expr) {
  const Traits traits = plan.analysis.of(expr);
  if (expr.op == Op::Draw || traits.is_flat) return true;
  if (!traits.changes || !plan.analysis.is_plain(expr)) return false;
  const auto is_flat = [&](const Expr* part) { return is_flat_unwatched(plan, *part); };
  const Expr* definition = plan.analysis.definition(expr);
  if (definition != nullptr && !(expr.op == Op::Call && plan.expands_in_kernel(expr) && is_flat(definition)))
    return false;
  return std::ranges::all_of(expr.operands, is_flat);
}

}  // namespace

bool Plan::expands_in_kernel(const Expr& call) const {
  const Function& function = program.functions[call.as<FunctionId>()];
  return function.purity == Purity::Effects && function.owner && is_self(call[0]) &&
         analysis.of(*function.body).own_size <= kLargestExpansion;
}

Kernel plan_kernel(const Plan& plan, ClassId type) {
  const Class& declared = plan.program.classes[type];
  Kernel kernel;
  WriteWalk writes(plan);
  for (const Update& update : declared.updates) writes.visit(*update.body, true);
  writes.fill(kernel);

  bool is_flat = std::ranges::all_of(declared.updates, [&](const Update& update) {
    return (kernel.draws_shapes ? is_flat_unwatched(plan, *update.body)
                                : plan.analysis.of(*update.body).is_flat) &&
           (update.every == nullptr || plan.analysis.of(*update.every).is_flat) &&
           (update.longest == nullptr || plan.analysis.of(*update.longest).is_flat);
  });
  for (const MemberId id : declared.members) {
    const Member& member = plan.program.members[id];
    if (member.kind != MemberKind::Result) continue;
    is_flat &= !plan.layout(member.type).holds_lists &&
               plan.analysis.of(*plan.program.members[version_in(plan.program, type, id)].value).is_flat;
  }
  kernel.needs_turn = kernel.has_effects || !is_flat;

  return kernel;
}

}  // namespace gai::lower
