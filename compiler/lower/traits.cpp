#include "compiler/lower/traits.h"

#include <algorithm>

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

uint32_t size_of_node(const Expr& expr) {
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

// The host's functions and a cell's own brain may answer differently from one moment to the next, and the
// host reads a result as it was published.
bool asks_as_someone(const Program& program, const Expr& expr) {
  if (expr.op == Op::Call) return program.functions[expr.as<FunctionId>()].is_extern;
  if (expr.op == Op::Member) {
    const MemberKind kind = program.members[expr.as<MemberId>()].kind;
    return kind == MemberKind::Fact || kind == MemberKind::Result;
  }
  if (expr.op != Op::Builtin) return expr.op >= Op::Done;
  return expr.is(Builtin::Within) || expr.is(Builtin::Nearest) || expr.as<Builtin>() >= Builtin::Doing;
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
      .size = size_of_node(expr),
      .own_size = size_of_node(expr),
      .is_flat = is_plain(expr),
      .draws = expr.is(Builtin::Random) || expr.is(Builtin::RandomBetween) || expr.is(Builtin::Pick) ||
               expr.op == Op::Spawn,
      .changes = changes_something(expr),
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
    case Op::Index:
    case Op::Unwrap:
    case Op::While: return true;
    case Op::Member: return !is_self(expr[0]);
    case Op::Call: {
      const Function& function = program_->functions[expr.as<FunctionId>()];
      return function.is_extern || (function.owner && !is_self(expr[0]));
    }
    case Op::Graph: return expr.is(GraphMethod::Position) || expr.is(GraphMethod::Nearest);
    case Op::Builtin: return expr.as<Builtin>() >= Builtin::Step;
    default: return changes_something(expr);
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
    case Op::Builtin: return is_plain_builtin(expr);
    case Op::Graph:
      return expr.is(GraphMethod::NodeOf) || expr.is(GraphMethod::Contains) || expr.is(GraphMethod::Nodes) ||
             expr.is(GraphMethod::HasEdge) || expr.is(GraphMethod::Position);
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
