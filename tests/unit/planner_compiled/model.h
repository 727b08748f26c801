// A planning domain that a test can both write as a script and solve by brute force.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace gai::test {

using ModelState = std::vector<int>;

struct Term {
  std::string text;
  std::function<double(const ModelState&)> value;
};

struct ModelVariable {
  std::string name;  // as the planning cell writes it
  int values = 2;    // from 0; with 2 it is a bool
};

struct ModelEffect {
  size_t variable = 0;
  Term value;
};

struct ModelAction {
  std::vector<Term> conditions{};
  std::vector<ModelEffect> effects{};
  Term cost{"1", [](const ModelState& /*state*/) { return 1; }};
};

// A name such as `v3` is a var, `box.v3` a named cell's, `g3` a global and `f3` a fact, which starts false.
struct Model {
  std::vector<ModelVariable> variables;
  std::vector<ModelAction> actions;
  std::vector<Term> wants;
  std::string members;  // lazy vals and functions that the terms use
  std::vector<ModelState> starts;

  Term is(size_t variable, int value) const;
  ModelEffect set(size_t variable, int value) const;
};

struct ModelPlan {
  std::vector<size_t> actions;
  double cost = 0;
};

// What the compiled script plans from each start.
std::vector<std::optional<ModelPlan>> plans_of(const Model& model, const std::string& tier);
// Dijkstra's search over all states.
std::optional<double> cheapest_cost(const Model& model, const ModelState& start);
// None unless each step is allowed, no state comes twice, and the last meets the goal.
std::optional<double> replayed_cost(const Model& model, ModelState state, const ModelPlan& plan);
std::string script_of(const Model& model);

}  // namespace gai::test
