#include "tests/unit/planner_compiled/model.h"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>

#include "tests/support/process.h"
#include "tests/support/temp_folder.h"

namespace gai::test {

namespace {

std::string literal_for(const ModelVariable& variable, int value) {
  if (variable.values != 2) return std::to_string(value);
  return value != 0 ? "true" : "false";
}

std::string conjunction(const std::vector<Term>& terms) {
  std::string text;
  for (const Term& term : terms) text += (text.empty() ? "" : " && ") + term.text;
  return text.empty() ? "true" : text;
}

bool all_hold(const std::vector<Term>& terms, const ModelState& state) {
  return std::ranges::all_of(terms, [&](const Term& term) { return term.value(state) != 0; });
}

ModelState after(const ModelAction& action, const ModelState& state) {
  ModelState next = state;
  for (const ModelEffect& effect : action.effects)
    next[effect.variable] = static_cast<int>(effect.value.value(state));
  return next;
}

std::string action_text(const Model& model, size_t index) {
  const ModelAction& action = model.actions[index];
  std::string effects;
  for (const ModelEffect& effect : action.effects) {
    effects +=
        (effects.empty() ? "" : ", ") + model.variables[effect.variable].name + " = " + effect.value.text;
  }
  const std::string requirement =
      action.conditions.empty() ? "" : "requires " + conjunction(action.conditions) + "; ";
  return "  action a" + std::to_string(index) + " { " + requirement + "effects " + effects + "; cost " +
         action.cost.text + " }\n";
}

std::string setup_text(const Model& model) {
  std::string text = "setup {\n  let c = spawn Agent { }\n";
  for (const ModelState& start : model.starts) {
    for (size_t i = 0; i < start.size(); ++i) {
      const ModelVariable& variable = model.variables[i];
      if (variable.name[0] == 'f') continue;
      text += (variable.name[0] == 'v' ? "  c." : "  ") + variable.name + " = " +
              literal_for(variable, start[i]) + "\n";
    }
    text += "  report(c)\n";
  }
  return text + "}\n";
}

}  // namespace

Term Model::is(size_t variable, int value) const {
  const ModelVariable& named = variables[variable];
  const std::string negation = value != 0 ? "" : "!";
  return {named.values == 2 ? negation + named.name : named.name + " == " + std::to_string(value),
          [=](const ModelState& state) { return state[variable] == value; }};
}

ModelEffect Model::set(size_t variable, int value) const {
  return {variable,
          {literal_for(variables[variable], value), [=](const ModelState& /*state*/) { return value; }}};
}

std::string script_of(const Model& model) {
  std::string globals;
  std::string box;
  std::string agent;
  for (const ModelVariable& variable : model.variables) {
    const std::string zero = " = " + literal_for(variable, 0) + "\n";
    if (variable.name[0] == 'g') globals += "global " + variable.name + zero;
    if (variable.name[0] == 'b') box += "  var " + variable.name.substr(4) + zero;
    if (variable.name[0] == 'v') agent += "  var " + variable.name + zero;
    if (variable.name[0] == 'f') agent += "  fact " + variable.name + "\n";
  }
  agent += model.members + "  goal win { wants " + conjunction(model.wants) + " }\n";
  for (size_t i = 0; i < model.actions.size(); ++i) agent += action_text(model, i);
  return globals + "cell Box {\n" + box + "}\nspawn Box box { }\ncell Agent {\n" + agent + "}\n" +
         "fn report(c: Agent) { print(\"plan\", cost_for(c, \"win\") ?? -1.0, plan_for(c, \"win\") ?? []) "
         "}\n" +
         setup_text(model);
}

std::vector<std::optional<ModelPlan>> plans_of(const Model& model, const std::string& tier) {
  const TempFolder folder;
  const ProcessResult result =
      run_gai({"run", folder.write("model.gai", script_of(model)), "--steps", "0", tier, "--eval", "0"});
  if (result.exit_code != 0) throw std::runtime_error(result.errors + script_of(model));

  std::vector<std::optional<ModelPlan>> plans;
  std::istringstream lines(result.output);
  for (std::string line; std::getline(lines, line) && line.starts_with("plan");) {
    std::ranges::replace_if(line, [](char c) { return (c < '0' || c > '9') && c != '.' && c != '-'; }, ' ');
    std::istringstream numbers(line);
    ModelPlan plan;
    numbers >> plan.cost;
    for (size_t action = 0; numbers >> action;) plan.actions.push_back(action);
    plans.push_back(plan.cost < 0 ? std::nullopt : std::optional(plan));
  }
  return plans;
}

std::optional<double> cheapest_cost(const Model& model, const ModelState& start) {
  const auto number_of = [&](const ModelState& state) {
    size_t number = 0;
    for (size_t i = 0; i < state.size(); ++i) {
      number = (number * static_cast<size_t>(model.variables[i].values)) + static_cast<size_t>(state[i]);
    }
    return number;
  };
  std::map<size_t, double> costs{{number_of(start), 0}};
  std::multimap<double, ModelState> open{{0, start}};
  for (; !open.empty(); open.erase(open.begin())) {
    const auto& [cost, state] = *open.begin();
    if (cost > costs[number_of(state)]) continue;
    if (all_hold(model.wants, state)) return cost;
    for (const ModelAction& action : model.actions) {
      if (!all_hold(action.conditions, state)) continue;
      const ModelState next = after(action, state);
      const double total = cost + action.cost.value(state);
      const auto [known, is_new] = costs.try_emplace(number_of(next), total);
      if (!is_new && known->second <= total) continue;
      known->second = total;
      open.emplace(total, next);
    }
  }
  return std::nullopt;
}

std::optional<double> replayed_cost(const Model& model, ModelState state, const ModelPlan& plan) {
  std::set<ModelState> seen{state};
  double cost = 0;
  for (const size_t index : plan.actions) {
    const ModelAction& action = model.actions.at(index);
    if (!all_hold(action.conditions, state)) return std::nullopt;
    cost += action.cost.value(state);
    state = after(action, state);
    if (!seen.insert(state).second) return std::nullopt;
  }
  return all_hold(model.wants, state) ? std::optional(cost) : std::nullopt;
}

}  // namespace gai::test
