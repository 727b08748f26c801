// Plans for seeded random domains, against brute force. Costs are multiples of a quarter, so sums are exact.
#include <array>
#include <random>

#include <gtest/gtest.h>

#include "tests/unit/planner_compiled/model.h"

namespace gai::test {
namespace {

struct Shape {
  std::vector<int> values;  // of each variable
  int actions = 0;
  int wants = 0;
  int starts = 0;
  bool is_plain = false;   // only bits of the planning cell, literals and constant costs
  bool has_dials = false;  // each variable has an action that steps it on, so that a plan exists
};

class RandomModel {
 public:
  RandomModel(unsigned seed, Shape shape) : random_(seed), shape_(std::move(shape)) {}

  Model make() && {
    for (const int values : shape_.values) add_variable(values);
    for (int i = 0; i < shape_.actions; ++i) add_action();
    for (size_t i = 0; shape_.has_dials && i < model_.variables.size(); ++i) add_dial(i);
    for (int i = 0; i < shape_.wants; ++i) {
      const auto variable = static_cast<size_t>(i);
      model_.wants.push_back(i == 0 ? condition() : model_.is(variable, below(values_of(variable))));
    }
    for (int i = 0; i < shape_.starts; ++i) {
      ModelState& start = model_.starts.emplace_back();
      for (const ModelVariable& variable : model_.variables) {
        start.push_back(variable.name[0] == 'f' ? 0 : below(variable.values));
      }
    }
    return std::move(model_);
  }

 private:
  int below(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }
  size_t any_variable() { return random_() % model_.variables.size(); }
  int values_of(size_t variable) const { return model_.variables[variable].values; }

  void add_variable(int values) {
    const std::array<std::string, 6> prefixes{"v", "v", "v", "g", values == 2 ? "f" : "v", "box.v"};
    const auto kind = static_cast<size_t>(below(shape_.is_plain ? 5 : 6));
    model_.variables.push_back({prefixes[kind] + std::to_string(model_.variables.size()), values});
  }

  Term number(size_t variable) const {
    const std::string& name = model_.variables[variable].name;
    return {values_of(variable) == 2 ? "(if " + name + " { 1 } else { 0 })" : name,
            [=](const ModelState& state) { return state[variable]; }};
  }

  // The same term through a lazy val or a function, which cannot read facts.
  Term hidden(Term term) {
    if (term.text.find(" f") != std::string::npos || term.text.find("(f") != std::string::npos ||
        term.text.find("!f") != std::string::npos) {
      return term;
    }
    const std::string name = "h" + std::to_string(hidden_++);
    const bool is_lazy = below(2) == 0;
    model_.members += (is_lazy ? "  lazy " + name : "  fn " + name + "() -> bool") + " = " + term.text + "\n";
    return {is_lazy ? name : name + "()", term.value};
  }

  Term literal() {
    const size_t variable = any_variable();
    return model_.is(variable, below(values_of(variable)));
  }

  Term condition() {
    const int kind = shape_.is_plain ? 0 : below(4);
    if (kind == 0) return literal();
    const Term a = kind == 1 ? literal() : number(any_variable());
    const Term b = kind == 1 ? literal() : number(any_variable());
    Term term{"(" + a.text + " <= " + b.text + ")",
              [=](const ModelState& s) { return a.value(s) <= b.value(s); }};
    if (kind == 1)
      term = {"(" + a.text + " || " + b.text + ")",
              [=](const ModelState& s) { return a.value(s) + b.value(s); }};
    return below(2) == 0 ? hidden(term) : term;
  }

  ModelEffect effect(size_t variable) {
    const int values = values_of(variable);
    if (shape_.is_plain || below(4) == 0) return model_.set(variable, below(values));
    if (values == 2) {
      const Term truth = condition();
      return {variable, {truth.text, [=](const ModelState& state) { return truth.value(state) != 0; }}};
    }
    const Term old = number(below(4) == 0 ? any_variable() : variable);
    const int step = 1 + below(3);
    return {variable,
            {"(" + old.text + " + " + std::to_string(step) + ") % " + std::to_string(values),
             [=](const ModelState& state) { return (static_cast<int>(old.value(state)) + step) % values; }}};
  }

  void add_dial(size_t variable) {
    const int values = values_of(variable);
    const std::string& name = model_.variables[variable].name;
    const Term next{values == 2 ? "!" + name : "(" + name + " + 1) % " + std::to_string(values),
                    [=](const ModelState& state) { return (state[variable] + 1) % values; }};
    model_.actions.push_back({.effects = {{variable, next}}});
  }

  void add_action() {
    ModelAction action;
    for (int left = below(3); left > 0; --left) action.conditions.push_back(condition());
    action.effects.push_back(effect(model_.actions.size() % model_.variables.size()));
    for (int left = below(3); left > 0; --left) action.effects.push_back(effect(any_variable()));
    const double base = below(8) == 0 ? 0 : 0.25 * (1 + below(16));
    action.cost = {std::to_string(base), [=](const ModelState& /*state*/) { return base; }};
    if (!shape_.is_plain && below(3) == 0) {
      const Term extra = number(any_variable());
      action.cost = {action.cost.text + " + 0.5 * " + extra.text,
                     [=](const ModelState& state) { return base + (0.5 * extra.value(state)); }};
    }
    model_.actions.push_back(std::move(action));
  }

  std::mt19937 random_;
  Shape shape_;
  Model model_;
  int hidden_ = 0;
};

void expect_cheapest_plans(const Shape& shape, unsigned seeds) {
  int found = 0;
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    const Model model = RandomModel(seed, shape).make();
    const std::vector<std::optional<ModelPlan>> plans = plans_of(model, seed % 4 == 0 ? "-O2" : "-O0");
    ASSERT_EQ(plans.size(), model.starts.size());
    for (size_t i = 0; i < plans.size(); ++i) {
      const std::optional<ModelPlan>& plan = plans[i];
      SCOPED_TRACE("start " + std::to_string(i) + " of\n" + script_of(model));
      ASSERT_EQ(plan ? std::optional(plan->cost) : std::nullopt, cheapest_cost(model, model.starts[i]));
      if (!plan) continue;
      ASSERT_EQ(replayed_cost(model, model.starts[i], *plan), plan->cost);
      ++found;
    }
  }
  EXPECT_GT(found, static_cast<int>(seeds) * shape.starts / 4) << "too few of these domains have plans";
}

TEST(RandomDomains, FewBits) { expect_cheapest_plans({std::vector(6, 2), 14, 3, 24, true}, 16); }

TEST(RandomDomains, MoreBitsThanThePatternHolds) {
  expect_cheapest_plans({std::vector(14, 2), 34, 6, 3, true}, 6);
}

TEST(RandomDomains, MoreActionsThanAWordHolds) {
  expect_cheapest_plans({std::vector(10, 2), 80, 9, 4, true}, 6);
}

TEST(RandomDomains, BitsUnderAnyExpression) { expect_cheapest_plans({std::vector(7, 2), 14, 4, 16}, 16); }

TEST(RandomDomains, Numbers) { expect_cheapest_plans({{4, 2, 5, 3, 2}, 12, 3, 16}, 16); }

TEST(RandomDomains, HardEnoughForLandmarks) {
  expect_cheapest_plans({{5, 5, 6, 5, 2, 6}, 5, 6, 3, false, true}, 10);
}

TEST(RandomDomains, TooManyValuesToTabulate) {
  expect_cheapest_plans({{3, 60, 50}, 4, 3, 3, false, true}, 8);
}

}  // namespace
}  // namespace gai::test
