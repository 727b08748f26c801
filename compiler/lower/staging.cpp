#include "compiler/lower/staging.h"

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

// The members that code may write, of any cell, but for the writes that a kernel gathers.
class UngatheredWrites {
 public:
  UngatheredWrites(const Plan& plan, const Kernel& kernel) : plan_(plan), kernel_(kernel) {}

  void visit(const Expr& expr, bool in_kernel) {
    if (!plan_.analysis.of(expr).changes) return;
    for (const Expr* operand : expr.operands) visit(*operand, in_kernel);
    if (expr.op == Op::Call) {
      const Expr* callee = plan_.analysis.definition(expr);
      const bool expands = in_kernel && plan_.expands_in_kernel(expr);
      if (callee != nullptr && seen_.emplace(callee, expands).second) visit(*callee, expands);
    } else if (expr.op == Op::Write && root_of(expr[0]).op == Op::Member) {
      const Expr& root = root_of(expr[0]);
      const auto id = root.as<MemberId>();
      if (!in_kernel || !is_self(root[0]) || std::ranges::count(kernel_.gathered, id) == 0)
        members_.insert(id);
    }
  }

  void visit_all(const std::vector<const Expr*>& clauses) {
    for (const Expr* clause : clauses) visit(*clause, false);
  }

  bool contains(MemberId id) const { return members_.contains(id); }

 private:
  const Plan& plan_;
  const Kernel& kernel_;
  std::set<MemberId> members_;
  std::set<std::pair<const Expr*, bool>> seen_;
};

// A write inside an optional fails if there is none.
bool cannot_fail(const Plan& plan, TypeRef type) {
  const bool may_hold_optional =
      type->is(TypeKind::Struct) || (type->is(TypeKind::Optional) && !type->element->is_cell());
  return !may_hold_optional && !plan.layout(type).holds_lists;
}

}  // namespace

std::set<MemberId> staged_vars(const Plan& plan, ClassId type, const Kernel& kernel) {
  const Program& program = plan.program;
  const Class& declared = program.classes[type];
  if (declared.brain.options.empty()) return {};

  UngatheredWrites by_brain(plan, kernel);
  for (const ActionId id : declared.brain.actions) by_brain.visit_all(clauses_of(program.actions[id]));
  for (const OptionId id : declared.brain.options) by_brain.visit_all(clauses_of(program.options[id]));
  const auto is_worker = [&](OptionId id) { return takes_offers(program.options[id]); };
  if (std::ranges::any_of(declared.brain.options, is_worker)) {
    for (const Action& action : program.actions) {
      if (action.offer) by_brain.visit_all(clauses_of(action));
    }
  }
  // What the kernel logs must land before what the brain writes.
  UngatheredWrites logged(plan, kernel);
  for (const Update& update : declared.updates) logged.visit(*update.body, true);

  std::set<MemberId> staged;
  for (const MemberId id : declared.members) {
    const Member& member = program.members[id];
    if (member.kind == MemberKind::Var && by_brain.contains(id) && !logged.contains(id) &&
        cannot_fail(plan, member.type) && plan.layout(member.type).size <= abi::Column::kLargestStaged) {
      staged.insert(id);
    }
  }
  return staged;
}

}  // namespace gai::lower
