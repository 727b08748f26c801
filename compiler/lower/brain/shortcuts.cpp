#include "compiler/lower/brain/shortcuts.h"

#include <algorithm>

#include "compiler/check/steps.h"
#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

bool is_instant(const Plan& plan, BrainAccesses& accesses, const Option& option) {
  const bool leaves_trace = !option.claims.empty() || option.penalty != nullptr || option.rest != nullptr;
  const Expr* call = only_call(option.body);
  if (option.kind != OptionKind::Choice || call == nullptr || leaves_trace) return false;
  const Action& action = plan.program.actions[call->as<ActionId>()];
  const auto is_blind = [&](const Expr* code) { return !plan.analysis.of(*code).depends_on_asker; };
  const bool lasts = action.is_extern || action.body != nullptr || action.until != nullptr ||
                     action.duration != nullptr || !action.claims.empty() || !action.bindings.empty();
  return !lasts && std::ranges::all_of(call->operands, is_blind) &&
         std::ranges::all_of(clauses_of(action), is_blind) && !accesses.is_contended(action) &&
         !accesses.hooks_depend_on_each_other(action);
}

bool passes_bindings(const Program& program, const Option& option) {
  const Expr* call = opening_call(option.body);
  if (call == nullptr) return false;
  const Action& action = program.actions[call->as<ActionId>()];
  if (!action.bindings.empty() || call->operands.size() != option.bindings.size()) return false;
  for (size_t i = 0; i < call->operands.size(); ++i) {
    const Expr& argument = *call->operands[i];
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
  const Expr* call = opening_call(option.body);
  if (option.kind != OptionKind::Choice || call == nullptr) return false;
  const Action& action = plan.program.actions[call->as<ActionId>()];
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
  return std::ranges::any_of(call->operands, may_be_gone) && std::ranges::all_of(call->operands, is_harmless);
}

bool guard_draws(const Plan& plan, const Option& choice) {
  std::vector<const Expr*> code;
  const auto add_claims = [&](const std::vector<Claim>& claims) {
    for (const Claim& claim : claims)
      code.insert(code.end(), {claim.cell, claim.pool, claim.slots, claim.amount});
  };
  add_claims(choice.claims);
  if (const Expr* call = opening_call(choice.body)) {
    const Action& action = plan.program.actions[call->as<ActionId>()];
    code.insert(code.end(), {call, action.when, action.requirement});
    for (const Binding& binding : action.bindings) code.push_back(binding.values);
    add_claims(action.claims);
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
  if (option.kind == OptionKind::Choice && guard_draws(plan, option)) return false;
  if (const Expr* call = option.kind == OptionKind::Choice ? opening_call(option.body) : nullptr) {
    const Action& action = plan.program.actions[call->as<ActionId>()];
    for (size_t i = 0; i < call->operands.size(); ++i)
      is_claimed |= is_local(call->operands[i], binding) && claims_alone(action.claims, action.parameters[i]);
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

bool wins_once_committed(const Program& program, const Brain& brain, const Option& option) {
  return std::ranges::none_of(brain.options, [&](OptionId id) {
    const Option& rival = program.options[id];
    const bool is_more_urgent = rival.computed_group != nullptr || option.computed_group != nullptr ||
                                (rival.group && (!option.group || *rival.group < *option.group));
    const bool may_preempt = rival.preempts && rival.group == option.group;
    return &rival != &option && rival.channel == option.channel && (is_more_urgent || may_preempt);
  });
}

bool always_wins(const Program& program, const Brain& brain, const Option& option) {
  const bool is_scored = option.when != nullptr || option.weight != nullptr || option.inertia != nullptr ||
                         option.hold != nullptr || option.penalty != nullptr ||
                         option.computed_group != nullptr || !option.considerations.empty() ||
                         !option.bindings.empty();
  const bool has_equal = std::ranges::any_of(brain.options, [&](OptionId id) {
    const Option& rival = program.options[id];
    return &rival != &option && rival.channel == option.channel && rival.group == option.group;
  });
  return option.kind == OptionKind::Choice && !is_scored && !has_equal &&
         wins_once_committed(program, brain, option);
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
