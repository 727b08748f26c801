#include "compiler/lower/planning/clause_analysis.h"

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

constexpr AccessedCell kAnyCell{AccessedCell::Kind::Any};

// Whether the node has one value for all cells, throughout an iteration.
bool is_same_for_all_cells(const Expr& node) {
  return node.op == Op::Time || node.op == Op::Iteration || node.op == Op::NamedCell ||
         node.is(Builtin::AllCells);
}

// Whether the node's value depends on more than its operands, members and globals.
bool asks_world(const Program& program, const Expr& node) {
  if (node.op == Op::Call) return program.functions[node.as<FunctionId>()].is_extern;
  return node.has(kReadsWorld) || node.has(kAsksOfCell) || node.has(kDraws);
}

// Whether the reference may be to a despawned cell. One in a list or an optional cannot, as a despawn removes
// it.
bool may_be_gone(const Expr& cell) {
  return cell.op != Op::Self && cell.op != Op::Local && cell.op != Op::Unwrap && cell.op != Op::Index;
}

bool is_constant_code(const Program& program, const Expr& code) {
  return !any_node(code, [&](const Expr& node) {
    return asks_world(program, node) || subject_of(program, node) || node.op == Op::Local ||
           node.op == Op::Self || node.op == Op::Call;
  });
}

size_t add_input(PlannedRule& rule, const Expr& expr) {
  const auto found = std::ranges::find_if(rule.inputs, [&](const Expr* input) {
    if (input == &expr) return true;
    if (!is_same_for_all_cells(*input) || input->op != expr.op || input->type != expr.type) return false;
    return expr.op == Op::NamedCell ? input->as<NamedCellId>() == expr.as<NamedCellId>()
                                    : is_same_for_all_cells(expr);
  });
  if (found != rule.inputs.end()) return static_cast<size_t>(found - rule.inputs.begin());
  rule.inputs.push_back(&expr);
  return rule.inputs.size() - 1;
}

}  // namespace

PlannedClause ClauseAnalysis::value(PlannedRule& rule, const Expr& code) {
  begin(rule, code);
  if (dependence_.reaches(code)) {
    visit(code, {.has_inputs = true});
  } else {
    clause_.input = rule.inputs.size();
    rule.inputs.push_back(&code);
  }
  return finish();
}

PlannedClause ClauseAnalysis::effect(PlannedRule& rule, const Expr& write) {
  begin(rule, write);
  const Expr& root = root_of(write[0]);
  AccessedCell cell;
  if (root.op == Op::Member && !is_self(root[0])) {
    const std::optional<size_t> binding = binding_of(narrowest(root[0]));
    cell = binding ? AccessedCell{AccessedCell::Kind::Binding, *binding}
                   : AccessedCell{AccessedCell::Kind::Input, add_input(rule, root[0])};
  }
  clause_.target = {target_of(program_, write), cell};
  visit_read(root, clause_.target.subject, cell);
  visit_keys(write[0]);
  visit(write[1], {.has_inputs = true});
  return finish();
}

void ClauseAnalysis::note(Subject subject, AccessedCell cell) {
  const auto [number, is_new] = domain_.numbers.try_emplace(subject, domain_.variables.size());
  if (is_new) {
    const Expr* definition = definition_of(program_, subject);
    domain_.variables.push_back({.subject = subject,
                                 .is_planned = dependence_.changes(subject),
                                 .is_derived = definition != nullptr && dependence_.reaches(*definition)});
  }
  PlannedVariable& variable = domain_.variables[number->second];
  (cell.kind == AccessedCell::Kind::Own ? variable.is_own : variable.is_foreign) = true;
  // The reference may be to the planning cell.
  domain_.knows_self |= variable.is_own && variable.is_foreign;
}

void ClauseAnalysis::begin(PlannedRule& rule, const Expr& code) {
  rule_ = &rule;
  clause_ = {.code = &code};
  entered_.clear();
}

PlannedClause ClauseAnalysis::finish() {
  while (!open_.empty()) {
    const auto [definition, self] = open_.back();
    open_.pop_back();
    visit(*definition, {.self = self});
  }
  return std::move(clause_);
}

std::optional<size_t> ClauseAnalysis::binding_of(const Expr& expr) const {
  if (expr.op != Op::Local) return std::nullopt;
  const auto found = std::ranges::find(rule_->bindings, expr.as<LocalId>(), &Binding::local);
  if (found == rule_->bindings.end()) return std::nullopt;
  return found - rule_->bindings.begin();
}

bool ClauseAnalysis::is_input(const Expr& expr) const {
  if (expr.op == Op::Lambda || expr.op == Op::Local || expr.type->is(TypeKind::Unit) ||
      expr.type->is(TypeKind::Never) || dependence_.reaches(expr) || is_constant_code(program_, expr)) {
    return false;
  }
  // A local is declared before it is used, in the order of this walk.
  std::set<LocalId> declared;
  return !any_node(expr, [&](const Expr& node) {
    if (node.op == Op::Local) return !binding_of(node) && !declared.contains(node.as<LocalId>());
    if (const auto* local = std::get_if<LocalId>(&node.detail)) declared.insert(*local);
    return node.op == Op::Break || node.op == Op::Continue || node.op == Op::Return;
  });
}

AccessedCell ClauseAnalysis::receiver(const Expr& cell, VisitContext context) {
  const Expr& reference = narrowest(cell);
  if (reference.op == Op::Self) return context.self;
  if (context.has_inputs) {
    if (const auto binding = binding_of(reference)) return {AccessedCell::Kind::Binding, *binding};
    if (is_input(reference)) return {AccessedCell::Kind::Input, add_input(*rule_, reference)};
  }
  visit(reference, context);
  return kAnyCell;
}

void ClauseAnalysis::visit(const Expr& expr, VisitContext context) {
  meter_();
  if (context.has_inputs && is_input(expr)) {
    // Only the first of equal inputs is read from the record.
    clause_.asks_world |= rule_->inputs[add_input(*rule_, expr)] != &expr && expr.op != Op::NamedCell;
    return;
  }
  const bool has_receiver =
      expr.op == Op::Member || (expr.op == Op::Call && program_.functions[expr.as<FunctionId>()].owner);
  const AccessedCell cell = has_receiver ? receiver(expr[0], context) : AccessedCell{};
  if (const auto subject = subject_of(program_, expr)) {
    visit_read(expr, *subject, expr.op == Op::Builtin ? kAnyCell : cell);
  }
  if (expr.op == Op::Call) {
    enter(plan_.analysis.definition(expr), cell);
    // The call faults once the cell is gone, even if it reads nothing of it.
    domain_.is_opaque |= has_receiver && may_be_gone(narrowest(expr[0]));
  }
  visit_world(expr, context);
  for (size_t i = has_receiver ? 1 : 0; i < expr.operands.size(); ++i) visit(expr[i], context);
}

void ClauseAnalysis::visit_keys(const Expr& place) {
  if (&root_of(place) == &place) return;
  visit_keys(place[0]);
  if (place.op != Op::Field) visit(place[1], {.has_inputs = true});
}

void ClauseAnalysis::visit_read(const Expr& read, Subject subject, AccessedCell cell) {
  note(subject, cell);
  const PlannedVariable& variable = domain_.variables[domain_.numbers.at(subject)];
  if (variable.is_planned) clause_.reads.insert({subject, cell});
  if (variable.is_derived) enter(plan_.analysis.definition(read), cell);
}

void ClauseAnalysis::visit_world(const Expr& expr, VisitContext context) {
  clause_.asks_world |= asks_world(program_, expr) && expr.op != Op::NamedCell;
  if (expr.op == Op::Self) {
    domain_.knows_self |= context.self.kind == AccessedCell::Kind::Own;
  } else if (is_same_for_all_cells(expr)) {
    add_input(domain_.goal, expr);
  } else {
    domain_.is_opaque |= asks_world(program_, expr);
  }
}

void ClauseAnalysis::enter(const Expr* definition, AccessedCell self) {
  if (definition != nullptr && entered_.emplace(definition, self).second)
    open_.emplace_back(definition, self);
}

}  // namespace gai::lower
