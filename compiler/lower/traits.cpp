#include "compiler/lower/traits.h"

#include <algorithm>

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

uint32_t own_size(const Expr& expr) {
  constexpr uint32_t kPolynomial = 30;
  if (expr.op != Op::Builtin) return 1;
  switch (expr.as<Builtin>()) {
    case Builtin::Pow:
    case Builtin::Exp:
    case Builtin::Log:
    case Builtin::Sin:
    case Builtin::Cos:
    case Builtin::Atan2:
    case Builtin::Angle:
    case Builtin::Rotate: return kPolynomial;
    default: return 4;
  }
}

bool changes_something(const Expr& expr) {
  switch (expr.op) {
    case Op::Assign:
    case Op::Write:
    case Op::Spawn:
    case Op::Despawn:
    case Op::Send:
    case Op::Emit:
    case Op::Print: return true;
    case Op::Graph: return expr.as<GraphCall>().method >= GraphMethod::AddEdge;
    default: return expr.is(Builtin::Step) || expr.is(Builtin::Faults) || expr.is(Builtin::Explain);
  }
}

void absorb(Traits& whole, const Traits& part) {
  whole.size = std::min(whole.size + part.size, Traits::kEndless);
  whole.is_flat &= part.is_flat;
  whole.draws |= part.draws;
  whole.changes |= part.changes;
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
  if (expr.op == Op::Member) {
    const Member& member = program_->members[expr.as<MemberId>()];
    return is_derived(member) ? member.value : nullptr;
  }
  if (expr.op != Op::Global) return nullptr;
  const Global& global = program_->globals[expr.as<GlobalId>()];
  return global.kind == GlobalKind::Var ? nullptr : global.value;
}

Traits Analysis::of_call(FunctionId id) const {
  const Function& function = program_->functions[id];
  const bool changes = function.purity != Purity::Pure;
  if (!open_.insert(id).second) {
    closes_cycle_.insert(id);
    return {.size = Traits::kEndless, .is_flat = false, .draws = true, .changes = changes};
  }
  Traits traits = function.body == nullptr ? Traits{} : of(*function.body);
  open_.erase(id);
  traits.changes = changes;
  return traits;
}

Traits Analysis::of(const Expr& expr) const {
  if (const auto found = known_.find(&expr); found != known_.end()) return found->second;
  Traits traits{
      .size = own_size(expr),
      .is_flat = is_plain(expr),
      .draws = expr.is(Builtin::Random) || expr.is(Builtin::RandomBetween) || expr.is(Builtin::Pick) ||
               expr.op == Op::Spawn,
      .changes = changes_something(expr),
  };
  for (const Expr* operand : expr.operands) absorb(traits, of(*operand));
  const bool is_const =
      expr.op == Op::Global && program_->globals[expr.as<GlobalId>()].kind == GlobalKind::Const;
  if (expr.op == Op::Call) {
    absorb(traits, of_call(expr.as<FunctionId>()));
  } else if (const Expr* value = definition(expr); value != nullptr && !is_const) {
    const Traits lazy = of(*value);
    absorb(traits, {.size = lazy.size, .is_flat = lazy.is_flat});
  }
  return known_[&expr] = traits;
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
    case Op::Builtin: return is_plain_builtin(expr);
    case Op::Graph:
      return expr.is(GraphMethod::NodeOf) || expr.is(GraphMethod::Contains) || expr.is(GraphMethod::Nodes);
    case Op::Assign:
    case Op::Write: {
      const bool adds_seconds =
          expr[0].type->is(TypeKind::Instant) && expr.as<Assignment>() != Assignment::Set;
      const Expr& root = root_of(expr[0]);
      const bool is_own = root.op == Op::Local || (root.op == Op::Member && is_self(root[0]));
      return is_own && !holds_lists(root.type) && !adds_seconds;
    }
    case Op::Literal:
    case Op::None:
    case Op::Some:
    case Op::Construct:
    case Op::Local:
    case Op::Self:
    case Op::NamedCell:
    case Op::Global:
    case Op::Field:
    case Op::Index:
    case Op::Time:
    case Op::Iteration:
    case Op::Dt:
    case Op::Multiply:
    case Op::Divide:
    case Op::Remainder:
    case Op::Negate:
    case Op::Not:
    case Op::And:
    case Op::Or:
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual:
    case Op::Unwrap:
    case Op::Is:
    case Op::As:
    case Op::Block:
    case Op::Let:
    case Op::If:
    case Op::IfLet:
    case Op::Return: return true;
    default: return false;
  }
}

bool Analysis::is_plain_builtin(const Expr& expr) const {
  switch (const Builtin builtin = expr.as<Builtin>()) {
    case Builtin::Len:
    case Builtin::IsEmpty:
    case Builtin::First:
    case Builtin::Last:
    case Builtin::Exists: return true;
    case Builtin::ToInstant: return expr[0].type->is(TypeKind::Int);
    case Builtin::AllCells: {
      const std::optional<ClassId> id = queried_class(expr);
      return id && !program_->classes[*id].is_behaviour;
    }
    default: return builtin <= Builtin::Pick;  // numbers, geometry and chance
  }
}

}  // namespace gai::lower
