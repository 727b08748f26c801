#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

// What actions and options both have.
template <typename Declaration>
std::vector<const Expr*> with_common_clauses(const Declaration& declaration,
                                             std::vector<const Expr*> clauses) {
  const Hooks& hooks = declaration.hooks;
  clauses.insert(clauses.end(), {declaration.when, declaration.until, declaration.retry, hooks.start,
                                 hooks.tick, hooks.reached, hooks.finish, hooks.cancel});
  for (const Binding& binding : declaration.bindings) clauses.push_back(binding.values);
  for (const Claim& claim : declaration.claims)
    clauses.insert(clauses.end(), {claim.cell, claim.pool, claim.slots, claim.amount});
  clauses.push_back(declaration.body);
  std::erase(clauses, nullptr);
  return clauses;
}

}  // namespace

const Expr& narrowest(const Expr& cell) {
  return cell.op == Op::Convert && cell[0].type->is_cell() ? narrowest(cell[0]) : cell;
}

bool is_self(const Expr& cell) { return narrowest(cell).op == Op::Self; }

bool is_running_cell(const ir::Function& function, const Expr& cell) {
  const Expr& reference = narrowest(cell);
  if (reference.op == Op::Self) return function.self_is_running;
  return function.worker && reference.op == Op::Local && reference.as<LocalId>() == function.worker->local;
}

bool has_one_type(const Program& program, const Expr& cell) {
  return is_self(cell) || is_cell_type(program, class_of(narrowest(cell).type));
}

const Expr& root_of(const Expr& place) {
  const bool is_part = place.op == Op::Field || place.op == Op::Index || place.op == Op::Lookup;
  return is_part ? root_of(place[0]) : place;
}

bool is_jump(const Expr& expr) { return expr.has(kJumps); }

bool is_spelled_out(const Expr& expr) {
  return !any_node(expr, [](const Expr& node) {
    return !node.is(Family::Value) && node.op != Op::Negate && node.op != Op::Convert;
  });
}

bool may_jump(const Expr& code) {
  if (code.op == Op::Returnable || code.op == Op::Inline || code.op == Op::Isolate) return false;
  return is_jump(code) ||
         std::ranges::any_of(code.operands, [](const Expr* operand) { return may_jump(*operand); });
}

Op operator_of(Assignment assignment) {
  switch (assignment) {
    case Assignment::Subtract: return Op::Subtract;
    case Assignment::Multiply: return Op::Multiply;
    case Assignment::Divide: return Op::Divide;
    default: return Op::Add;
  }
}

bool is_operator(const Expr& expr) {
  return expr.is(Family::Arithmetic) || expr.is(Family::Logic) || expr.is(Family::Comparison);
}

bool is_computed_list(const Expr& list) {
  return list.type->is(TypeKind::List) &&
         (list.is(Builtin::Filter) || list.is(Builtin::Without) || list.is(Builtin::Map) ||
          list.is(Builtin::Skip) || list.is(Builtin::FlatMap) || list.is(Builtin::Reversed) ||
          list.op == Op::Range);
}

std::vector<const Expr*> inputs_of(const Program& program, const Expr& expr) {
  std::vector<const Expr*> inputs = expr.operands;
  if (expr.op == Op::Write) {
    inputs = {&expr[1]};
    const Expr* place = &expr[0];
    for (; place != &root_of(*place); place = place->operands[0]) {
      if (place->op != Op::Field) inputs.insert(inputs.begin(), place->operands[1]);
    }
    if (place->op == Op::Member) inputs.insert(inputs.begin(), &narrowest((*place)[0]));
  } else if (expr.op == Op::Data) {
    inputs.erase(inputs.begin());
    for (const Expr*& given : inputs) given = given->operands[0];
  } else if (expr.op == Op::Send) {
    std::ranges::rotate(inputs, inputs.begin() + 1);
  } else if (expr.op == Op::Member ||
             (expr.op == Op::Call && program.functions[expr.as<FunctionId>()].owner)) {
    inputs[0] = &narrowest(expr[0]);
  }
  return inputs;
}

bool is_derived(const Member& member) {
  return member.kind == MemberKind::Lazy || member.kind == MemberKind::Result;
}

const std::string& name_of_read(const Program& program, const Expr& read) {
  return read.op == Op::Global ? program.globals[read.as<GlobalId>()].name
                               : program.members[read.as<MemberId>()].name;
}

uint32_t fact_number(const Program& program, ClassId type, std::optional<MemberId> fact) {
  uint32_t before = 0;
  for (const MemberId id : program.classes[type].members) {
    if (id == fact) break;
    if (program.members[id].kind == MemberKind::Fact) ++before;
  }
  return before;
}

std::vector<std::string> channels_of(const Program& program, const Brain& brain) {
  std::vector<std::string> channels{kMainChannel};
  for (const OptionId id : brain.options) {
    const std::string& name = program.options[id].channel;
    if (std::ranges::count(channels, name) == 0) channels.push_back(name);
  }
  return channels;
}

// A group's own `pick` goes before the general one, and a later one before an earlier.
Pick pick_for(const Brain& brain, std::optional<int32_t> group) {
  Pick chosen;
  for (const Pick& pick : brain.picks) {
    if (pick.group ? pick.group == group : !chosen.group) chosen = pick;
  }
  return chosen;
}

std::optional<ClassId> class_of(TypeRef cell) {
  return cell->is(TypeKind::Class) ? std::optional(cell->class_id()) : std::nullopt;
}

bool is_cell_type(const Program& program, std::optional<ClassId> id) {
  return id && !program.classes[*id].is_behaviour;
}

bool includes(const Program& program, ClassId type, ClassId behaviour) {
  return type == behaviour || std::ranges::count(program.classes[type].includes, behaviour) > 0;
}

std::optional<MemberId> position_of(const Program& program, ClassId id) {
  for (const MemberId candidate : program.classes[id].members) {
    const Member& member = program.members[candidate];
    const bool is_point = member.type->is(TypeKind::Point) || member.type->is(TypeKind::Point3);
    if (member.name == "pos" && member.kind == MemberKind::Var && is_point) return candidate;
  }
  return std::nullopt;
}

ActionId as_run_by(const Program& program, ActionId action, ClassId worker) {
  const auto& copies = program.actions[action].for_workers;
  const auto copy = copies.find(worker);
  return copy == copies.end() ? action : copy->second;
}

void add_clauses(std::vector<const Expr*>& clauses, const Rating& rating) {
  clauses.insert(clauses.end(), rating.conditions.begin(), rating.conditions.end());
  clauses.push_back(rating.weight);
  for (const Consideration& one : rating.considerations)
    clauses.insert(clauses.end(), {one.input, one.from, one.to, one.curve});
}

std::vector<const Expr*> clauses_of(const Action& action) {
  std::vector<const Expr*> clauses{action.requirement, action.cost, action.duration};
  if (action.offer) clauses.push_back(action.offer->slots);
  if (action.offer) add_clauses(clauses, action.offer->rating);
  clauses.insert(clauses.end(), action.effects.begin(), action.effects.end());
  clauses.insert(clauses.end(), action.predicts.begin(), action.predicts.end());
  return with_common_clauses(action, std::move(clauses));
}

std::vector<const Expr*> clauses_of(const Option& option) {
  std::vector<const Expr*> clauses{option.weight,       option.inertia,       option.hold,  option.penalty,
                                   option.penalty_time, option.rest,          option.wants, option.accepts,
                                   option.range,        option.computed_group};
  add_clauses(clauses, option.rating);
  for (const Consideration& consideration : option.considerations) {
    clauses.insert(clauses.end(),
                   {consideration.input, consideration.from, consideration.to, consideration.curve});
  }
  return with_common_clauses(option, std::move(clauses));
}

}  // namespace gai::lower
