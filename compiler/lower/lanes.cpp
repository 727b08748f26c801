// Which code can run for several rows at once, and for which cell types that pays.
#include "compiler/lower/kernel.h"
#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

bool is_stage(const Expr& expr) { return expr.has(kStage) && expr.type->is(TypeKind::List); }

// Whether the node loops over its first operand, and needs no list of it.
bool walks_first_operand(const Expr& expr) {
  if (!expr.has(kWalks) || expr.is(Builtin::SortBy)) return false;
  if (expr.has(kSource)) return is_stage(expr);
  return expr.has(kPlain) ? is_stream(expr[0]) : !expr[0].type->is(TypeKind::Map);
}

LaneFit fit_of_effect(const Plan& plan, const Expr& expr, const Kernel& kernel) {
  if (expr.op == Op::Write) {
    const Expr& root = root_of(expr[0]);
    if (root.op == Op::Member && is_self(root[0]) &&
        std::ranges::count(kernel.gathered, root.as<MemberId>()) > 0) {
      return plan.analysis.is_plain(expr) ? LaneFit::Together : LaneFit::Never;
    }
  }
  // A list in scratch memory would not last until the effect's turn.
  const bool holds_lists = std::ranges::any_of(
      inputs_of(plan.program, expr), [&](const Expr* input) { return plan.layout(input->type).holds_lists; });
  return holds_lists ? LaneFit::Never : LaneFit::Deferred;
}

bool has_one_type(const Plan& plan, const Expr& cell) {
  const std::optional<ClassId> id = class_of(narrowest(cell).type);
  return is_self(cell) || (id && !plan.program.classes[*id].is_behaviour);
}

LaneFit fit_of_call(const Plan& plan, const Expr& call) {
  const Function& function = plan.program.functions[call.as<FunctionId>()];
  if (function.purity != Purity::Pure)
    return plan.expands_in_kernel(call) ? LaneFit::Together : LaneFit::Never;
  const Traits traits = function.body == nullptr ? Traits{} : plan.analysis.of(*function.body);
  const bool expands = !function.is_extern && traits.own_size <= kLargestExpansion &&
                       (!function.owner || is_self(call[0]) ||
                        (has_one_type(plan, call[0]) && traits.is_flat && traits.size <= kLargestExpansion));
  if (expands) return LaneFit::Together;
  return traits.draws ? LaneFit::Never : LaneFit::OneByOne;
}

LaneFit fit_of_member(const Plan& plan, const Expr& read) {
  const Expr* definition = plan.analysis.definition(read);
  if (definition == nullptr || is_self(read[0])) return LaneFit::Together;
  return has_one_type(plan, read[0]) && plan.is_cheap(*definition) ? LaneFit::Together : LaneFit::OneByOne;
}

// Follows what the lanes would run, to see whether any row can get through them, and at what size.
class LaneWalk {
 public:
  LaneWalk(const Plan& plan, Kernel& kernel) : plan_(plan), kernel_(kernel) {}

  // Services that are called for each lane gain nothing, so there must be work beside them.
  bool pays() const { return size_ <= kLargestLanes && size_ >= calls_ * kWorkForEachCall; }

  bool can_pass(const Expr& expr, bool is_walked = false) {
    const LaneFit fit = plan_.lane_fit(expr, kernel_, is_walked);
    if (++size_ > kLargestLanes || fit == LaneFit::Never) return false;
    if (fit != LaneFit::Together) {
      ++calls_;
      const auto passes = [&](const Expr* input) { return can_pass(*input); };
      return std::ranges::all_of(inputs_of(plan_.program, expr), passes) &&
             (fit == LaneFit::OneByOne || loops_ == 0);
    }
    if (expr.op == Op::If || expr.op == Op::IfLet || expr.op == Op::And || expr.op == Op::Or) {
      bool some_branch = expr.operands.size() == 2;
      for (size_t i = 1; i < expr.operands.size(); ++i) some_branch |= can_pass(expr[i]);
      return can_pass(expr[0]) && some_branch;
    }
    const int loops = expr.op == Op::For || expr.op == Op::While ? 1 : 0;
    loops_ += loops;
    bool passes = true;
    bool may_have_left = false;
    for (size_t i = 0; i < expr.operands.size(); ++i) {
      passes &= can_pass(expr[i], i == 0 && walks_first_operand(expr) && (is_walked || !is_stage(expr))) ||
                may_have_left;
      may_have_left |= expr.op == Op::Block && any_node(expr[i], is_jump);
    }
    loops_ -= loops;
    return can_pass_definition(expr) && passes;
  }

  bool can_pass_own(MemberId id) {
    if (const auto found = own_lazies_.find(id); found != own_lazies_.end()) return found->second;
    const Expr& value = *plan_.program.members[id].value;
    const bool passes = can_pass(value);
    if (passes && !plan_.analysis.of(value).is_flat) kernel_.lane_lazies.insert(id);
    return own_lazies_[id] = passes;
  }

 private:
  static constexpr uint32_t kLargestLanes = 8'000;
  static constexpr uint32_t kWorkForEachCall = 12;

  bool can_pass_definition(const Expr& expr) {
    const Expr* definition = plan_.analysis.definition(expr);
    if (definition == nullptr || expr.op == Op::Global) return true;
    return expr.op == Op::Member && is_self(expr[0]) ? can_pass_own(expr.as<MemberId>())
                                                     : can_pass(*definition);
  }

  const Plan& plan_;
  Kernel& kernel_;
  std::map<MemberId, bool> own_lazies_;
  uint32_t size_ = 0;
  uint32_t calls_ = 0;
  int loops_ = 0;
};

}  // namespace

LaneFit Plan::lane_fit(const Expr& expr, const Kernel& kernel, bool is_walked) const {
  if (expr.op == Op::Call) return fit_of_call(*this, expr);
  if (expr.op == Op::Member) return fit_of_member(*this, expr);
  if (expr.op == Op::Assign) return analysis.is_plain(expr) ? LaneFit::Together : LaneFit::Never;
  if (expr.op == Op::Spawn) return LaneFit::Never;
  if (expr.has(kMutates)) return fit_of_effect(*this, expr, kernel);
  if (analysis.is_plain(expr) && !(is_walked && is_stage(expr))) return LaneFit::Together;
  if (is_stage(expr) || expr.op == Op::Range) return is_walked ? LaneFit::Together : LaneFit::Never;
  if (expr.is(GraphMethod::Around) && is_walked) {
    const std::optional<ClassId> type = queried_class(expr);
    return type && !program.classes[*type].is_behaviour ? LaneFit::Together : LaneFit::Never;
  }
  const LaneForm form = expr.operation().lanes;
  if (walks_first_operand(expr) || form == LaneForm::Together) return LaneFit::Together;
  return form == LaneForm::PerLane ? LaneFit::OneByOne : LaneFit::Never;
}

void plan_lanes(const Plan& plan, ClassId type, Kernel& kernel) {
  const Class& declared = plan.program.classes[type];
  LaneWalk walk(plan, kernel);
  bool can_pass = true;
  for (const Update& update : declared.updates) {
    const Expr* in_lanes = update.every == nullptr ? update.body : update.longest;
    can_pass &= in_lanes == nullptr || walk.can_pass(*in_lanes);
  }
  for (const MemberId id : declared.members) {
    const Member& member = plan.program.members[id];
    if (member.kind == MemberKind::Result)
      can_pass &= !plan.layout(member.type).holds_lists && walk.can_pass_own(id);
  }
  kernel.has_lanes = can_pass && walk.pays();
}

}  // namespace gai::lower
