#include "compiler/lower/traits.h"

#include <algorithm>

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

// The host's functions and a cell's own brain may answer differently from one moment to the next, and the
// host reads a result as it was published.
bool asks_as_someone(const Program& program, const Expr& expr) {
  if (expr.op == Op::Call) return program.functions[expr.as<FunctionId>()].is_extern;
  if (expr.op == Op::Member) {
    const MemberKind kind = program.members[expr.as<MemberId>()].kind;
    return kind == MemberKind::Fact || kind == MemberKind::Result;
  }
  return expr.has(kDependsOnAsker);
}

void absorb(Traits& whole, const Traits& part) {
  whole.size = std::min(whole.size + part.size, Traits::kEndless);
  whole.own_size = std::min(whole.own_size + part.own_size, Traits::kEndless);
  whole.is_flat &= part.is_flat;
  whole.draws |= part.draws;
  whole.changes |= part.changes;
  whole.may_fault |= part.may_fault;
  whole.does_work |= part.does_work;
  whole.reads_dt |= part.reads_dt;
  whole.depends_on_asker |= part.depends_on_asker;
}

}  // namespace

bool same_bits(TypeRef from, TypeRef to) {
  if (from == to || (from->is(TypeKind::Percent) && to->is(TypeKind::Float))) return true;
  if (from->is_cell()) return to->is_cell() || (to->is(TypeKind::Optional) && to->element->is_cell());
  if (from->kind != to->kind) return false;
  if (from->is(TypeKind::Optional)) {
    return from->element->is_cell() == to->element->is_cell() && same_bits(from->element, to->element);
  }
  if (!from->is(TypeKind::List) && !from->is(TypeKind::Map)) return false;
  if (from->element->is(TypeKind::Never)) return true;
  return same_bits(from->element, to->element) && (from->key == nullptr || same_bits(from->key, to->key));
}

Analysis::Analysis(const Program& program, const Layouts& layouts) : program_(&program), layouts_(&layouts) {
  // Which function closes a cycle depends on where the walk enters it, so walk in an order that is fixed.
  for (const FunctionId id : program.functions.ids()) of_call(id);
}

const Expr* Analysis::definition(const Expr& expr) const {
  if (expr.op == Op::Call) return program_->functions[expr.as<FunctionId>()].body;
  if (expr.op == Op::Member) return value_read(*program_, expr);
  if (expr.op != Op::Global) return nullptr;
  const Global& global = program_->globals[expr.as<GlobalId>()];
  return global.kind == GlobalKind::Var ? nullptr : global.value;
}

Traits Analysis::of_call(FunctionId id) const {
  const Function& function = program_->functions[id];
  const bool changes = function.purity != Purity::Pure;
  if (!open_.insert(id).second) {
    closes_cycle_.insert(id);
    // What the rest of the cycle does is not known yet.
    return {Traits::kEndless, Traits::kEndless, false, true, changes, true, true, true, true};
  }
  Traits traits = function.body == nullptr ? Traits{} : of(*function.body);
  open_.erase(id);
  traits.changes = changes;
  return traits;
}

Traits Analysis::of(const Expr& expr) const {
  if (const auto found = known_.find(&expr); found != known_.end()) return found->second;
  Traits traits{
      .size = expr.operation().cost,
      .own_size = expr.operation().cost,
      .is_flat = is_plain(expr),
      .draws = expr.has(kDraws) || expr.op == Op::Spawn,
      .changes = expr.has(kMutates),
      .may_fault = faults_by_itself(expr),
      .does_work = !is_plain(expr),
      .reads_dt = expr.op == Op::Dt,
      .depends_on_asker = asks_as_someone(*program_, expr),
  };
  for (const Expr* operand : expr.operands) absorb(traits, of(*operand));
  const bool is_const =
      expr.op == Op::Global && program_->globals[expr.as<GlobalId>()].kind == GlobalKind::Const;
  if (expr.op == Op::Call) {
    absorb(traits, of_call(expr.as<FunctionId>()));
  } else if (const Expr* value = definition(expr); value != nullptr && !is_const) {
    const Traits lazy = of(*value);
    // A top-level one is cheap, or else found in its memo by all cells but the first.
    const bool is_looked_up = expr.op == Op::Global && !lazy.is_cheap();
    absorb(traits, {.size = is_looked_up ? 1 : lazy.size,
                    .is_flat = is_looked_up || lazy.is_flat,
                    .may_fault = lazy.may_fault});
  }
  return known_[&expr] = traits;
}

bool Analysis::faults_by_itself(const Expr& expr) const {
  switch (expr.op) {
    case Op::Divide:
    case Op::Remainder:
      return expr.type->is(TypeKind::Int) && (expr[1].op != Op::Literal || expr[1].as<int32_t>() == 0);

    case Op::Member: return !is_self(expr[0]);
    case Op::Call: {
      const Function& function = program_->functions[expr.as<FunctionId>()];
      return function.is_extern || (function.owner && !is_self(expr[0]));
    }
    default: return expr.has(kFaults);
  }
}

bool Analysis::is_plain(const Expr& expr) const {
  switch (expr.op) {
    case Op::MakeList:
    case Op::MakeMap: return expr.operands.empty();
    case Op::Add:
    case Op::Subtract:
      // Seconds become microseconds through a service.
      return !holds_lists(expr.type) && !expr.type->is(TypeKind::Instant);
    case Op::Equal:
    case Op::NotEqual: return !holds_lists(expr[0].type);
    case Op::Convert: return !holds_lists(expr[0].type) || same_bits(expr[0].type, expr.type);
    case Op::Member: return program_->members[expr.as<MemberId>()].kind != MemberKind::Fact;
    case Op::Call: return !program_->functions[expr.as<FunctionId>()].is_extern;
    case Op::Builtin:
      if (expr.is(Builtin::ToInstant)) return expr[0].type->is(TypeKind::Int);
      if (expr.is(Builtin::AllCells)) return is_cell_type(*program_, queried_class(expr));
      return expr.has(kPlain);
    case Op::Assign:
    case Op::Write: {
      const bool adds_seconds =
          expr[0].type->is(TypeKind::Instant) && expr.as<Assignment>() != Assignment::Set;
      const Expr& root = root_of(expr[0]);
      const bool is_own = root.op == Op::Local || (root.op == Op::Member && is_self(root[0]));
      return is_own && !holds_lists(root.type) && !adds_seconds;
    }
    default: return expr.has(kPlain);
  }
}

}  // namespace gai::lower
