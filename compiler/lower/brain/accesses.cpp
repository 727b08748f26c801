#include "compiler/lower/brain/accesses.h"

#include "compiler/check/steps.h"
#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

void merge_parts(std::map<uint32_t, bool>& whole, const std::map<uint32_t, bool>& more) {
  for (const auto& [part, is_of_other] : more) whole[part] |= is_of_other;
}

void add_claims(std::vector<const Expr*>& code, const std::vector<Claim>& claims) {
  for (const Claim& claim : claims)
    code.insert(code.end(), {claim.cell, claim.pool, claim.slots, claim.amount});
}

// The clauses that say whether an action can start.
std::vector<const Expr*> entry_of(const Action& action) {
  std::vector<const Expr*> code{action.when, action.requirement};
  for (const Binding& binding : action.bindings) code.push_back(binding.values);
  add_claims(code, action.claims);
  return code;
}

// What the planner evaluates besides those. It is empty for an action that changes nothing in a plan.
std::vector<const Expr*> planned_code(const Action& action) {
  std::vector<const Expr*> code = action.effects;
  code.insert(code.end(), action.predicts.begin(), action.predicts.end());
  if (!code.empty()) code.push_back(action.cost);
  return code;
}

std::vector<const Expr*> hooks_of(const Hooks& hooks) {
  return {hooks.start, hooks.tick, hooks.reached, hooks.finish, hooks.cancel};
}

std::vector<abi::Read> sorted_reads(const std::map<uint32_t, abi::Read>& table) {
  std::vector<abi::Read> reads;
  reads.reserve(table.size());
  for (const auto& [part, read] : table) reads.push_back(read);
  return reads;
}

void add_read(std::map<uint32_t, abi::Read>& table, abi::ClauseKind clause, uint32_t part, bool is_of_other,
              bool may_meet_own_cell) {
  abi::Read& read = table[part];
  read.part = part;
  read.by_any |= static_cast<uint32_t>(clause);
  if (is_of_other) read.of_others |= static_cast<uint32_t>(clause);
  if (is_of_other && may_meet_own_cell) read.of_own_by_reference |= static_cast<uint32_t>(clause);
}

bool has_fork(const Expr* body) {
  return body != nullptr &&
         any_node(*body, [](const Expr& node) { return node.op == Op::Together || node.op == Op::Race; });
}

// Whether a cell with this brain can be in two actions, neither of which has called the other.
bool runs_side_by_side(const Program& program, const Brain& brain) {
  const auto forks = [&](ActionId id) { return has_fork(program.actions[id].body); };
  const auto branches_out = [&](OptionId id) {
    const Option& option = program.options[id];
    const auto is_offer_with_fork = [](const Action& action) {
      return action.offer && has_fork(action.body);
    };
    return option.channel != kMainChannel || has_fork(option.body) ||
           (takes_offers(option) && std::ranges::any_of(program.actions, is_offer_with_fork));
  };
  return std::ranges::any_of(brain.actions, forks) || std::ranges::any_of(brain.options, branches_out);
}

}  // namespace

// Finds what one piece of code does itself, and which other code it runs.
class BrainAccesses::Collector {
 public:
  Collector(const Plan& plan, const Unit& unit, Summary& out) : plan_(plan), unit_(unit), out_(out) {}

  void visit(const Expr& expr) {
    if (expr.op == Op::Write) return visit_write(expr);
    const bool has_receiver = expr.op == Op::Member ||
                              (expr.op == Op::Call && plan_.program.functions[expr.as<FunctionId>()].owner);
    for (size_t i = 0; i < expr.operands.size(); ++i) {
      if (i != 0 || !has_receiver || owner_of(expr[0]) != Self::Brain) visit(expr[i]);
    }
    out_.direct.may_meet_own_cell |= may_give_own_cell(expr);
    switch (expr.op) {
      case Op::Member: return visit_member(expr);
      case Op::Global: return visit_global(expr);
      case Op::Call: return visit_call(expr);
      case Op::Builtin: return visit_builtin(expr);
      case Op::Graph: return visit_graph(expr);
      case Op::Spawn: return visit_spawn(expr);
      case Op::Despawn: return add_cells(out_.direct.writes, abi::PartKind::Despawns, expr[0].type);
      case Op::Is:
      case Op::As: return add_cells(out_.direct.reads, abi::PartKind::Despawns, expr[0].type);
      default: return;
    }
  }

 private:
  Self owner_of(const Expr& receiver) const {
    if (is_self(receiver)) return unit_.self;
    const Expr& cell = narrowest(receiver);
    const bool is_worker =
        unit_.offer != nullptr && cell.op == Op::Local && cell.as<LocalId>() == unit_.offer->parameters[0];
    return is_worker ? Self::Brain : Self::Other;
  }

  bool may_give_own_cell(const Expr& expr) const {
    if (expr.op == Op::Self || expr.op == Op::Local) return owner_of(expr) == Self::Brain;
    if (!plan_.layouts->holds_cells(expr.type)) return false;
    if (expr.op == Op::Member) {
      const bool is_single =
          expr.type->is_cell() || (expr.type->is(TypeKind::Optional) && expr.type->element->is_cell());
      return plan_.analysis.definition(expr) == nullptr && !(is_single && owner_of(expr[0]) == Self::Brain);
    }
    if (expr.has(kReadsPositions)) return unit_.self != Self::Brain;  // they never give the cell that asks
    return expr.op == Op::NamedCell || expr.op == Op::Global || expr.op == Op::Graph ||
           expr.is(Builtin::AllCells) ||
           (expr.op == Op::Call && plan_.program.functions[expr.as<FunctionId>()].is_extern);
  }

  uint32_t part_at(const Expr& root) const {
    if (root.op == Op::Member) return abi::world_part(abi::PartKind::Member, index_of(root.as<MemberId>()));
    return abi::world_part(abi::PartKind::Global, plan_.global_indices.at(root.as<GlobalId>()));
  }

  // For each cell type that a value of `type` can refer to.
  void add_cells(Parts& parts, abi::PartKind kind, TypeRef type) {
    if (type == nullptr || !seen_types_.emplace(&parts, kind, type).second) return;
    if (type->is_cell()) {
      for (const CellType* cells : plan_.types_in(class_of(type)))
        parts[abi::world_part(kind, cells->index)] = true;
    } else if (type->is(TypeKind::Struct)) {
      for (const Field& field : plan_.program.structs[type->struct_id()].fields)
        add_cells(parts, kind, field.type);
    }
    add_cells(parts, kind, type->element);
    add_cells(parts, kind, type->key);
  }

  // A despawn takes its cell out of stored optionals, lists and maps, but leaves a plain reference.
  void read_stored(const Expr& root, bool is_of_other) {
    out_.direct.reads[part_at(root)] |= is_of_other;
    if (!root.type->is_cell()) add_cells(out_.direct.reads, abi::PartKind::Despawns, root.type);
  }

  void visit_member(const Expr& expr) {
    const Self owner = owner_of(expr[0]);
    if (const Expr* value = plan_.analysis.definition(expr)) {
      out_.callees.push_back({value, owner, nullptr});
    } else if (owner != Self::Unborn) {
      read_stored(expr, owner == Self::Other);
    }
  }

  void visit_global(const Expr& expr) {
    const Global& global = plan_.program.globals[expr.as<GlobalId>()];
    if (global.kind == GlobalKind::Var) read_stored(expr, true);
    if (global.kind == GlobalKind::Lazy) out_.callees.push_back({global.value, Self::Other, nullptr});
  }

  void visit_call(const Expr& expr) {
    const Function& function = plan_.program.functions[expr.as<FunctionId>()];
    if (function.body != nullptr)
      out_.callees.push_back({function.body, function.owner ? owner_of(expr[0]) : Self::Other, nullptr});
  }

  void visit_builtin(const Expr& expr) {
    if (expr.is(Builtin::Exists)) add_cells(out_.direct.reads, abi::PartKind::Despawns, expr[0].type);
    const bool is_spatial = expr.has(kReadsPositions);
    if (!is_spatial && !expr.is(Builtin::AllCells)) return;
    add_cells(out_.direct.reads, abi::PartKind::Spawns, expr.type);
    add_cells(out_.direct.reads, abi::PartKind::Despawns, expr.type);
    const std::optional<ClassId> id = queried_class(expr);
    if (const auto position = is_spatial && id ? position_of(plan_.program, *id) : std::nullopt)
      out_.direct.reads[abi::world_part(abi::PartKind::Member, index_of(*position))] = true;
  }

  void visit_graph(const Expr& expr) {
    Parts& parts = expr.has(kMutates) ? out_.direct.writes : out_.direct.reads;
    parts[abi::world_part(abi::PartKind::Graph, index_of(expr.as<GraphCall>().graph))] = true;
    add_cells(out_.direct.reads, abi::PartKind::Despawns, expr.type);
  }

  void visit_spawn(const Expr& expr) {
    const auto id = expr.as<ClassId>();
    out_.direct.writes[abi::world_part(abi::PartKind::Spawns, plan_.cell_type(id).index)] = true;
    for (const Initialiser& initialiser : plan_.program.classes[id].initialisers) {
      const auto gives = [&](const Expr* given) { return given->as<MemberId>() == initialiser.var; };
      if (initialiser.default_value != nullptr && std::ranges::none_of(expr.operands, gives))
        out_.callees.push_back({initialiser.default_value, Self::Unborn, nullptr});
    }
  }

  // Writing a var does not read it, not even with `+=`, which is applied as it lands.
  void visit_write(const Expr& expr) {
    const Expr& root = root_of(expr[0]);
    for (const Expr* input : inputs_of(plan_.program, expr)) {
      const bool is_own_cell =
          root.op == Op::Member && input == &narrowest(root[0]) && owner_of(*input) == Self::Brain;
      if (!is_own_cell) visit(*input);
    }
    if (plan_.analysis.definition(root) != nullptr) return;  // a prediction of a lazy val
    out_.direct.writes[part_at(root)] |= root.op == Op::Global || owner_of(root[0]) != Self::Brain;
  }

  const Plan& plan_;
  const Unit& unit_;
  Summary& out_;
  std::set<std::tuple<const Parts*, abi::PartKind, TypeRef>> seen_types_;
};

BrainAccesses::BrainAccesses(const Plan& plan) : plan_(plan) {
  for (const Action& action : plan.program.actions) {
    Code code = hooks_of(action.hooks);
    code.push_back(action.body);
    code.insert(code.end(), action.effects.begin(), action.effects.end());
    merge_parts(written_by_hooks_, accesses_of(code, &action).writes);
    for (const Expr* call : calls_in(action.body))
      callers_.emplace(&plan.program.actions[call->as<ActionId>()], &action);
  }
  for (const Option& option : plan.program.options) {
    Code code = hooks_of(option.hooks);
    code.push_back(option.body);
    merge_parts(written_by_hooks_, accesses_of(code, nullptr).writes);
  }
}

const BrainAccesses::Summary& BrainAccesses::summary_of(const Unit& unit) {
  const auto [found, is_new] = summaries_.try_emplace(unit);
  if (is_new) Collector(plan_, unit, found->second).visit(*unit.code);
  return found->second;
}

// `action` is the one that the code is written in, or null for an option.
BrainAccesses::Accesses BrainAccesses::accesses_of(const Code& code, const Action* action) {
  const Action* offer = action != nullptr && action->offer ? action : nullptr;
  std::vector<Unit> due;
  for (const Expr* clause : code) {
    if (clause != nullptr) due.push_back({clause, offer != nullptr ? Self::Other : Self::Brain, offer});
  }
  std::set<Unit> seen(due.begin(), due.end());
  Accesses all;
  while (!due.empty()) {
    const Summary& summary = summary_of(due.back());
    due.pop_back();
    merge_parts(all.reads, summary.direct.reads);
    merge_parts(all.writes, summary.direct.writes);
    all.may_meet_own_cell |= summary.direct.may_meet_own_cell;
    for (const Unit& callee : summary.callees) {
      if (seen.insert(callee).second) due.push_back(callee);
    }
  }
  return all;
}

void BrainAccesses::add_reads(std::map<uint32_t, abi::Read>& table, abi::ClauseKind clause, const Code& code,
                              const Action* action) {
  if (written_by_hooks_.empty()) return;
  const Accesses accesses = accesses_of(code, action);
  for (const auto& [part, is_of_other] : accesses.reads) {
    if (written_by_hooks_.contains(part))
      add_read(table, clause, part, is_of_other, accesses.may_meet_own_cell);
  }
}

std::vector<abi::Read> BrainAccesses::reads_of(const Action& action) {
  using enum abi::ClauseKind;
  std::map<uint32_t, abi::Read> table;
  add_reads(table, Entry, entry_of(action), &action);
  add_reads(table, Start, {action.hooks.start}, &action);
  add_reads(table, Until, {action.until}, &action);
  add_reads(table, Duration, {action.duration}, &action);
  add_reads(table, Reached, {action.hooks.reached}, &action);
  add_reads(table, Tick, {action.hooks.tick}, &action);
  add_reads(table, Finish, {action.hooks.finish}, &action);
  add_reads(table, Effects, action.effects, &action);
  add_reads(table, Cancel, {action.hooks.cancel}, &action);
  add_reads(table, Cooldown, {action.retry}, &action);
  return sorted_reads(table);
}

// What the search for a plan or for an offer reads, of all that hooks change.
const BrainAccesses::Parts& BrainAccesses::search_reads(OptionKind kind, ClassId type) {
  const auto [found, is_new] = search_reads_.try_emplace({kind, type});
  Parts& parts = found->second;
  if (!is_new || kind == OptionKind::Choice) return parts;
  const Program& program = plan_.program;
  const auto add = [&](const Action& action, const Code& more) {
    Code code = entry_of(action);
    code.insert(code.end(), more.begin(), more.end());
    merge_parts(parts, accesses_of(code, &action).reads);
  };
  const Brain& brain = program.classes[type].brain;
  if (kind == OptionKind::Goal) {
    for (const ActionId id : brain.actions) {
      if (const Code planned = planned_code(program.actions[id]); !planned.empty())
        add(program.actions[id], planned);
    }
  }
  const auto looks_for_offers = [&](OptionId id) {
    return program.options[id].kind == kind && takes_offers(program.options[id]);
  };
  if (std::ranges::any_of(brain.options, looks_for_offers)) {
    for (const Action& action : program.actions) {
      if (!action.offer) continue;
      Code terms = kind == OptionKind::Goal ? planned_code(action) : Code{};
      terms.push_back(action.offer->slots);
      add_clauses(terms, action.offer->rating);
      add(action, terms);
    }
    if (const std::optional<MemberId> position = position_of(program, type))
      parts.try_emplace(abi::world_part(abi::PartKind::Member, index_of(*position)), false);
  }
  std::erase_if(parts, [&](const auto& entry) { return !written_by_hooks_.contains(entry.first); });
  return parts;
}

std::vector<abi::Read> BrainAccesses::reads_of(const Option& option, ClassId type) {
  using enum abi::ClauseKind;
  Code decision{option.when,    option.weight, option.wants,
                option.accepts, option.range,  option.computed_group};
  add_clauses(decision, option.rating);
  for (const Binding& binding : option.bindings) decision.push_back(binding.values);
  for (const Consideration& one : option.considerations)
    decision.insert(decision.end(), {one.input, one.from, one.to, one.curve});
  add_claims(decision, option.claims);

  std::map<uint32_t, abi::Read> table;
  add_reads(table, Entry, decision, nullptr);
  if (const Expr* call = option.kind == OptionKind::Choice ? opening_call(option.body) : nullptr)
    add_reads(table, Entry, entry_of(plan_.program.actions[call->as<ActionId>()]), nullptr);
  for (const auto& [part, is_of_other] : search_reads(option.kind, type))
    add_read(table, Entry, part, is_of_other, true);
  add_reads(table, Start, {option.hooks.start}, nullptr);
  add_reads(table, Until, {option.until}, nullptr);
  add_reads(table, Tick, {option.hooks.tick}, nullptr);
  add_reads(table, Finish, {option.hooks.finish}, nullptr);
  add_reads(table, Cancel, {option.hooks.cancel}, nullptr);
  add_reads(table, Cooldown, {option.retry, option.rest, option.penalty, option.penalty_time}, nullptr);
  return sorted_reads(table);
}

std::vector<abi::Read> BrainAccesses::reads_of(const Code& entry, const Code& until, const Action* offer,
                                               std::optional<ClassId> planner) {
  std::map<uint32_t, abi::Read> table;
  add_reads(table, abi::ClauseKind::Entry, entry, offer);
  add_reads(table, abi::ClauseKind::Until, until, offer);
  if (!planner) return sorted_reads(table);
  for (const auto& [part, is_of_other] : search_reads(OptionKind::Goal, *planner))
    add_read(table, abi::ClauseKind::Until, part, is_of_other, true);
  return sorted_reads(table);
}

// What the action's `effects` write and a `requires` reads: its own, or that of a sequence around it. A part
// is marked if both may mean a cell other than the brain's own.
BrainAccesses::Parts BrainAccesses::protected_writes(const Action& action) {
  if (action.effects.empty()) return {};
  Parts reads;
  std::set<const Action*> seen{&action};
  for (std::vector<const Action*> due{&action}; !due.empty();) {
    const Action* around = due.back();
    due.pop_back();
    merge_parts(reads, accesses_of({around->requirement}, around).reads);
    for (auto [caller, end] = callers_.equal_range(around); caller != end; ++caller) {
      if (seen.insert(caller->second).second) due.push_back(caller->second);
    }
  }
  Parts parts;
  for (const auto& [part, is_of_other] : accesses_of(action.effects, &action).writes) {
    if (const auto read = reads.find(part); read != reads.end()) parts[part] = is_of_other && read->second;
  }
  return parts;
}

// What several cells take from, or one cell in several channels or branches.
const std::set<uint32_t>& BrainAccesses::shared_stock() {
  if (shared_stock_) return *shared_stock_;
  std::set<uint32_t> stock;
  for (const Action& action : plan_.program.actions) {
    for (const auto& [part, is_of_other] : protected_writes(action)) {
      if (is_of_other) stock.insert(part);
    }
  }
  for (const Class& type : plan_.program.classes) {
    if (!runs_side_by_side(plan_.program, type.brain)) continue;
    const auto add = [&](const Action& action) {
      for (const auto& write : protected_writes(action)) stock.insert(write.first);
    };
    for (const ActionId id : type.brain.actions) add(plan_.program.actions[id]);
    const auto looks_for_offers = [&](OptionId id) { return takes_offers(plan_.program.options[id]); };
    if (std::ranges::none_of(type.brain.options, looks_for_offers)) continue;
    for (const Action& action : plan_.program.actions) {
      if (action.offer) add(action);
    }
  }
  return shared_stock_.emplace(std::move(stock));
}

// A cell that takes from its own stock competes too, if others take from it.
bool BrainAccesses::is_contended(const Action& action) {
  const std::set<uint32_t>& stock = shared_stock();
  return !stock.empty() && std::ranges::any_of(protected_writes(action), [&](const auto& write) {
    return stock.contains(write.first);
  });
}

bool BrainAccesses::feeds(const Code& writer, const Code& reader, const Action& action) {
  const Parts writes = accesses_of(writer, &action).writes;
  return !writes.empty() && std::ranges::any_of(accesses_of(reader, &action).reads, [&](const auto& read) {
    return writes.contains(read.first);
  });
}

bool BrainAccesses::duration_follows_reached(const Action& action) {
  return feeds({action.hooks.reached}, {action.duration}, action);
}

bool BrainAccesses::hooks_depend_on_each_other(const Action& action) {
  const Hooks& hooks = action.hooks;
  return feeds({hooks.start}, {hooks.reached}, action) ||
         feeds({hooks.start, hooks.reached}, {hooks.finish}, action) ||
         feeds({hooks.start, hooks.reached, hooks.finish}, action.effects, action);
}

}  // namespace gai::lower
