#include "compiler/lower/kernel.h"

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

constexpr uint32_t kLargestExpansion = 2'000;
constexpr uint32_t kLargestLanes = 8'000;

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
    } else {
      has_effects_ |= expr.op == Op::Spawn || expr.op == Op::Despawn || expr.op == Op::Send ||
                      expr.op == Op::Emit || expr.op == Op::Print || expr.op == Op::Graph;
    }
  }

  void fill(Kernel& kernel) const {
    std::ranges::set_difference(written_, logged_, std::back_inserter(kernel.gathered));
    kernel.has_effects = has_effects_;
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
};

// Follows what the lanes would run, to see whether any row can get through them, and at what size.
class LaneWalk {
 public:
  LaneWalk(const Plan& plan, Kernel& kernel) : plan_(plan), kernel_(kernel) {}

  bool is_bearable() const { return size_ <= kLargestLanes; }

  bool can_pass(const Expr& expr) {
    if (++size_ > kLargestLanes || !plan_.fits_lane(expr, kernel_)) return false;
    if (expr.op == Op::If || expr.op == Op::IfLet || expr.op == Op::And || expr.op == Op::Or) {
      bool some_branch = expr.operands.size() == 2;
      for (size_t i = 1; i < expr.operands.size(); ++i) some_branch |= can_pass(expr[i]);
      return can_pass(expr[0]) && some_branch;
    }
    bool passes = true;
    bool may_have_returned = false;
    for (const Expr* operand : expr.operands) {
      passes &= can_pass(*operand) || may_have_returned;
      may_have_returned |=
          expr.op == Op::Block && any_node(*operand, [](const Expr& e) { return e.op == Op::Return; });
    }
    return can_pass_definition(expr) && passes;
  }

  bool can_pass_own(MemberId id) {
    if (const auto found = own_lazies_.find(id); found != own_lazies_.end()) return found->second;
    const bool passes = can_pass(*plan_.program.members[id].value);
    return own_lazies_[id] = passes;
  }

 private:
  bool can_pass_definition(const Expr& expr) {
    const Expr* definition = plan_.analysis.definition(expr);
    if (definition == nullptr) return true;
    if (expr.op == Op::Member && is_self(expr[0])) return can_pass_own(expr.as<MemberId>());
    if (expr.op != Op::Global) return can_pass(*definition);
    const auto memo = plan_.global_memos.find(expr.as<GlobalId>());
    if (memo == plan_.global_memos.end()) return true;
    if (memo->second.kind == Memo::Kind::None) return can_pass(*definition);
    kernel_.peeked.insert(memo->first);
    return true;
  }

  const Plan& plan_;
  Kernel& kernel_;
  std::map<MemberId, bool> own_lazies_;
  uint32_t size_ = 0;
};

}  // namespace

bool Plan::expands_in_kernel(const Expr& call) const {
  const Function& function = program.functions[call.as<FunctionId>()];
  return function.purity == Purity::Effects && function.owner && is_self(call[0]) &&
         analysis.of(*function.body).size <= kLargestExpansion;
}

bool Plan::fits_lane(const Expr& expr, const Kernel& kernel) const {
  if (!analysis.is_plain(expr)) return false;
  if (expr.op == Op::Write) return std::ranges::count(kernel.gathered, root_of(expr[0]).as<MemberId>()) > 0;
  const Expr* definition = analysis.definition(expr);
  if (definition == nullptr || expr.op == Op::Global) return true;

  const Function* function = expr.op == Op::Call ? &program.functions[expr.as<FunctionId>()] : nullptr;
  if (function != nullptr && function->purity != Purity::Pure) return expands_in_kernel(expr);
  if (function == nullptr && is_self(expr[0])) return true;
  if (function == nullptr || (function->owner && !is_self(expr[0]))) {
    const TypeRef receiver = narrowest(expr[0]).type;
    if (!receiver->is(TypeKind::Class) || program.classes[receiver->class_id()].is_behaviour) return false;
  }
  return analysis.of(*definition).size <= kLargestExpansion;
}

Kernel plan_kernel(const Plan& plan, ClassId type) {
  const Class& declared = plan.program.classes[type];
  Kernel kernel;
  WriteWalk writes(plan);
  for (const Update& update : declared.updates) writes.visit(*update.body, true);
  writes.fill(kernel);

  LaneWalk lanes(plan, kernel);
  bool can_pass = true;
  bool is_flat = true;
  for (const Update& update : declared.updates) {
    is_flat &= plan.analysis.of(*update.body).is_flat;
    if (update.every == nullptr) {
      can_pass &= lanes.can_pass(*update.body);
    } else {
      is_flat &= plan.analysis.of(*update.every).is_flat;
    }
  }
  for (const MemberId id : declared.members) {
    const Member& member = plan.program.members[id];
    if (member.kind != MemberKind::Result) continue;
    const bool is_logged = plan.layout(member.type).holds_lists;
    can_pass &= !is_logged && lanes.can_pass_own(id);
    is_flat &= !is_logged && plan.analysis.of(*member.value).is_flat;
  }
  kernel.has_lanes = can_pass && lanes.is_bearable();
  kernel.needs_turn = kernel.has_effects || !is_flat;
  return kernel;
}

}  // namespace gai::lower
