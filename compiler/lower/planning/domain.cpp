// Splits the clauses of a goal, and of the actions that matter to it, into masks and code.
#include "compiler/lower/planning/domain.h"

#include "compiler/lower/planning/clause_analysis.h"
#include "compiler/lower/planning/costs.h"
#include "compiler/lower/planning/terms.h"
#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

// The subjects that a plan can change. All facts count, since only the planner can read them.
Subjects planned_subjects(const Program& program, const Relevance& relevance) {
  Subjects planned;
  for (const Subject subject : relevance.needed) {
    if (is_fact(program, subject)) planned.insert(subject);
  }
  for (const auto& [action, writes] : relevance.writes) {
    for (const Expr* write : writes) planned.insert(target_of(program, *write));
  }
  return planned;
}

bool is_stored_bool(const Program& program, Subject subject) {
  return type_of(program, subject)->is(TypeKind::Bool) && definition_of(program, subject) == nullptr;
}

class RuleSplitter {
 public:
  RuleSplitter(const Plan& plan, const ChangeDependence& dependence, const Meter& meter, Domain& domain)
      : program_(plan.program), dependence_(dependence), analysis_(plan, dependence, meter, domain) {}

  void add_conditions(PlannedRule& rule, const Expr* condition) {
    if (condition == nullptr) return;
    if (condition->op == Op::And) {
      for (const Expr* part : condition->operands) add_conditions(rule, part);
      return;
    }
    std::vector<PlannedLiteral> tests = rule.tests;
    if (add_tests(tests, *condition, {.value = true, .origin = condition}, 0)) {
      rule.tests = std::move(tests);
      for (const PlannedLiteral& test : rule.tests) analysis_.note(test.subject, {});
    } else {
      rule.conditions.push_back(analysis_.value(rule, *condition));
    }
  }

  PlannedRule split(const Action& action, uint32_t number, const std::set<const Expr*>& relevant) {
    PlannedRule rule{.action = &action, .index = number, .bindings = action.bindings, .least_cost = 1};
    add_conditions(rule, action.requirement);
    for (const Expr* write : planned_writes(action)) {
      if (relevant.contains(write)) add_effect(rule, *write);
    }
    if (action.cost != nullptr) {
      rule.least_cost = least_cost(program_, *action.cost);
      if (!constant_cost(program_, *action.cost)) rule.cost = analysis_.value(rule, *action.cost);
    }
    return rule;
  }

 private:
  std::optional<Subject> own_subject(const Expr& expr) const {
    const bool is_own = expr.op == Op::Global || (expr.op == Op::Member && is_self(expr[0]));
    return is_own ? subject_of(program_, expr) : std::nullopt;
  }

  // Whether `expr == wanted.value` says no more than that some bits have some values.
  bool add_tests(std::vector<PlannedLiteral>& tests, const Expr& expr, PlannedLiteral wanted,
                 int lazies) const {
    constexpr int kDeepestLazy = 4;
    if (expr.op == Op::Not) {
      wanted.value = !wanted.value;
      return add_tests(tests, expr[0], wanted, lazies);
    }
    if (expr.op == (wanted.value ? Op::And : Op::Or)) {
      return add_tests(tests, expr[0], wanted, lazies) && add_tests(tests, expr[1], wanted, lazies);
    }
    if ((expr.op == Op::Equal || expr.op == Op::NotEqual) && is_bool_literal(expr[1])) {
      wanted.value = wanted.value == (expr[1].as<bool>() == (expr.op == Op::Equal));
      return add_tests(tests, expr[0], wanted, lazies);
    }
    const std::optional<Subject> subject = own_subject(expr);
    if (!subject) return false;
    if (const Expr* definition = definition_read(program_, expr)) {
      return lazies < kDeepestLazy && !dependence_.changes(*subject) &&
             add_tests(tests, *definition, wanted, lazies + 1);
    }
    const auto same = std::ranges::find(tests, *subject, &PlannedLiteral::subject);
    if (same != tests.end()) return same->value == wanted.value;
    wanted.subject = *subject;
    tests.push_back(wanted);
    return true;
  }

  static bool is_bool_literal(const Expr& expr) {
    return expr.op == Op::Literal && expr.type->is(TypeKind::Bool);
  }

  void add_effect(PlannedRule& rule, const Expr& write) {
    const std::optional<Subject> subject = own_subject(write[0]);
    // Flips land first, so one may not overtake an effect on the same variable.
    const bool is_flip = subject && is_stored_bool(program_, *subject) && is_bool_literal(write[1]) &&
                         std::ranges::none_of(rule.effects, [&](const PlannedClause& earlier) {
                           return earlier.target.subject == *subject;
                         });
    if (!is_flip) {
      rule.effects.push_back(analysis_.effect(rule, write));
      return;
    }
    analysis_.note(*subject, {});
    std::erase_if(rule.flips, [&](const PlannedLiteral& earlier) { return earlier.subject == *subject; });
    rule.flips.push_back({*subject, write[1].as<bool>(), &write});
  }

  const Program& program_;
  const ChangeDependence& dependence_;
  ClauseAnalysis analysis_;
};

// The bits come first, and those nearest the goal first among them, since the estimate looks at the lowest.
void order_variables(const Program& program, const std::vector<Subject>& needed, Domain& domain) {
  std::vector<PlannedVariable> bits;
  std::vector<PlannedVariable> others;
  for (const Subject subject : needed) {
    const auto found = domain.numbers.find(subject);
    if (found == domain.numbers.end()) continue;
    const PlannedVariable& variable = domain.variables[found->second];
    (variable.is_own && is_stored_bool(program, subject) ? bits : others).push_back(variable);
  }
  domain.bits = static_cast<uint32_t>(bits.size());
  domain.variables = std::move(bits);
  domain.variables.insert(domain.variables.end(), others.begin(), others.end());
  for (uint32_t i = 0; i < domain.variables.size(); ++i) domain.numbers[domain.variables[i].subject] = i;
}

// For explanations: which actions could help with each condition, if only plans could use them.
void find_unplanned_writers(const Plan& plan, const ActionIndex& action_index, const Option& goal,
                            const Meter& meter, PlannedRule& rule) {
  if (action_index.plans_all_writers(goal)) return;
  for (PlannedLiteral& test : rule.tests)
    test.unplanned_writer = action_index.unplanned_writer(goal, test.subject, test.value);
  for (PlannedClause& condition : rule.conditions) {
    for (const Subject subject : SubjectFinder(plan, meter).more_in(*condition.code)) {
      if (condition.unplanned_writer == 0)
        condition.unplanned_writer = action_index.unplanned_writer(goal, subject, std::nullopt);
    }
  }
}

}  // namespace

Domain plan_domain(const Plan& plan, const ActionIndex& action_index, const Option& goal,
                   const Meter& meter) {
  const Relevance relevance = action_index.relevant_to(goal, meter);
  const ChangeDependence dependence(plan, planned_subjects(plan.program, relevance));

  Domain domain;
  RuleSplitter splitter(plan, dependence, meter, domain);
  domain.goal.bindings = goal.bindings;
  splitter.add_conditions(domain.goal, goal.wants);
  for (const auto& [number, writes] : relevance.writes)
    domain.actions.push_back(splitter.split(action_index.action(number), number, writes));
  order_variables(plan.program, relevance.needed, domain);
  add_terms(plan.program, domain, meter);
  find_unplanned_writers(plan, action_index, goal, meter, domain.goal);
  for (PlannedRule& action : domain.actions) find_unplanned_writers(plan, action_index, goal, meter, action);
  return domain;
}

}  // namespace gai::lower
