#include "compiler/lower/brain/shortcuts.h"

#include <algorithm>

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

bool is_instant(const Plan& plan, BrainAccesses& accesses, const Option& option) {
  const bool leaves_trace = !option.claims.empty() || option.penalty != nullptr || option.rest != nullptr;
  if (option.kind != OptionKind::Choice || option.steps.size() != 1 || leaves_trace) return false;
  const Step& step = option.steps[0];
  const Action& action = plan.program.actions[step.action];
  const auto is_blind = [&](const Expr* code) { return !plan.analysis.of(*code).depends_on_asker; };
  const bool lasts = action.is_extern || !action.steps.empty() || action.until != nullptr ||
                     action.duration != nullptr || !action.claims.empty() || !action.bindings.empty();
  return !lasts && std::ranges::all_of(step.arguments, is_blind) &&
         std::ranges::all_of(clauses_of(action), is_blind) && !accesses.is_contended(action) &&
         !accesses.hooks_depend_on_each_other(action);
}

bool passes_bindings(const Program& program, const Option& option) {
  if (option.steps.empty()) return false;
  const Step& step = option.steps[0];
  const Action& action = program.actions[step.action];
  if (!action.bindings.empty() || step.arguments.size() != option.bindings.size()) return false;
  for (size_t i = 0; i < step.arguments.size(); ++i) {
    const Expr& argument = *step.arguments[i];
    const bool is_binding = argument.op == Op::Local && argument.as<LocalId>() == option.bindings[i].local;
    // Scoring skips a binding that is gone, but not an optional one.
    if (!is_binding || argument.type != program.locals[action.parameters[i]].type ||
        argument.type->is(TypeKind::Optional)) {
      return false;
    }
  }
  return true;
}

bool is_guarded(const Plan& plan, const Option& option) {
  if (option.kind != OptionKind::Choice) return false;
  const Step& step = option.steps.front();
  const Action& action = plan.program.actions[step.action];
  if (action.when != nullptr || action.requirement != nullptr || !action.claims.empty() ||
      !action.bindings.empty())
    return true;
  // Scoring skips a binding that is gone. Arguments that may fault or draw are read only when they are due.
  const auto may_be_gone = [](const Expr* argument) {
    const Op op = narrowest(*argument).op;
    return argument->type->is_cell() && op != Op::Local && op != Op::Self;
  };
  const auto is_harmless = [&](const Expr* argument) {
    return !plan.analysis.of(*argument).may_fault && !plan.analysis.of(*argument).draws;
  };
  return std::ranges::any_of(step.arguments, may_be_gone) && std::ranges::all_of(step.arguments, is_harmless);
}

bool guard_draws(const Plan& plan, const Option& choice) {
  const Action& action = plan.program.actions[choice.steps.front().action];
  std::vector<const Expr*> code(choice.steps.front().arguments.begin(), choice.steps.front().arguments.end());
  code.insert(code.end(), {action.when, action.requirement});
  for (const Binding& binding : action.bindings) code.push_back(binding.values);
  for (const auto* claims : {&choice.claims, &action.claims}) {
    for (const Claim& claim : *claims)
      code.insert(code.end(), {claim.cell, claim.pool, claim.slots, claim.amount});
  }
  return std::ranges::any_of(
      code, [&](const Expr* part) { return part != nullptr && plan.analysis.of(*part).draws; });
}

bool claims_binding_alone(const Plan& plan, const Option& option, LocalId binding) {
  const auto is_local = [](const Expr* cell, LocalId local) {
    return narrowest(*cell).op == Op::Local && narrowest(*cell).as<LocalId>() == local;
  };
  const auto claims_alone = [&](const std::vector<Claim>& claims, LocalId local) {
    return std::ranges::any_of(claims, [&](const Claim& claim) {
      return claim.pool == nullptr && claim.slots == nullptr && is_local(claim.cell, local);
    });
  };
  bool is_claimed = claims_alone(option.claims, binding);
  if (option.kind == OptionKind::Choice) {
    if (guard_draws(plan, option)) return false;
    const Step& step = option.steps.front();
    const Action& action = plan.program.actions[step.action];
    for (size_t i = 0; i < step.arguments.size(); ++i)
      is_claimed |= is_local(step.arguments[i], binding) && claims_alone(action.claims, action.parameters[i]);
  }
  const auto draws = [&](const Expr* clause) { return clause != nullptr && plan.analysis.of(*clause).draws; };
  const auto consideration_draws = [&](const Consideration& one) {
    return draws(one.input) || draws(one.from) || draws(one.to) || draws(one.curve);
  };
  return is_claimed && !draws(option.when) && !draws(option.weight) && !draws(option.wants) &&
         std::ranges::none_of(option.considerations, consideration_draws) &&
         std::ranges::none_of(option.bindings, draws, &Binding::values);
}

bool group_varies(const Plan& plan, const Option& option) {
  if (option.computed_group == nullptr) return false;
  const auto is_of_combination = [&](const Expr& node) {
    return node.op == Op::Running ||
           (node.op == Op::Local &&
            std::ranges::count(option.bindings, node.as<LocalId>(), &Binding::local) != 0);
  };
  const bool may_need_guard = option.when != nullptr && plan.analysis.of(*option.computed_group).may_fault;
  return may_need_guard || any_node(*option.computed_group, is_of_combination);
}

bool always_picks_highest(const Brain& brain, const Option& option) {
  if (option.computed_group == nullptr) return pick_for(brain, option.group).method == PickMethod::Highest;
  return std::ranges::all_of(brain.picks,
                             [](const Pick& pick) { return pick.method == PickMethod::Highest; });
}

bool ignores_worker(const Plan& plan, const Action& offer) {
  const auto reads_worker = [&](const Expr& node) {
    return node.op == Op::Local && node.as<LocalId>() == offer.parameters[0];
  };
  const auto is_same_for_all = [&](const Expr* clause) {
    if (clause == nullptr) return true;
    const Traits traits = plan.analysis.of(*clause);
    return !traits.draws && !traits.depends_on_asker && !any_node(*clause, reads_worker);
  };
  return offer.bindings.empty() && is_same_for_all(offer.offer->slots) && is_same_for_all(offer.when);
}

}  // namespace gai::lower
