#include "runtime/planner/reachability.h"

namespace gai::runtime::planning {

Reachability::Reachability(std::pmr::memory_resource& memory)
    : unmet_(&memory),
      starts_(&memory),
      usable_(&memory),
      changed_places_(&memory),
      changed_variables_(&memory) {}

// A condition that faults does not count as unmet: the search must get to it, to report it.
void Reachability::find_unmet(const Variant& variant) {
  uint32_t number = 0;
  for (const abi::Literal& test : variant.rule->tests) {
    if (bit_of(problem_->start().data(), test.bit) != (test.value != 0)) unmet_.push_back(number);
    ++number;
  }
  for (const abi::Clause& condition : variant.rule->conditions) {
    bool holds = false;
    if (problem_->test(condition, variant.record, holds) != 0) break;
    if (!holds) unmet_.push_back(number);
    ++number;
  }
  starts_.push_back(unmet_.size());
}

void Reachability::mark_changes(const Variant& variant) {
  const auto change = [&](uint32_t place) {
    changed_places_[place] = changed_variables_[problem_->places()[place].variable] = 1;
  };
  for (const abi::Literal& flip : variant.rule->flips) {
    if (bit_of(problem_->start().data(), flip.bit) != (flip.value != 0)) change(flip.bit);
  }
  for (const uint32_t target : problem_->targets(variant)) {
    if (target != kNone) change(target);
  }
}

bool Reachability::may_change(const Variant& variant, size_t condition) const {
  const abi::Rule& rule = *variant.rule;
  if (condition < rule.tests.size) return changed_places_[rule.tests[condition].bit] != 0;
  return std::ranges::any_of(rule.conditions[condition - rule.tests.size].reads, [&](abi::Access read) {
    if (read.cell == abi::Access::kAnyCell) return changed_variables_[read.variable] != 0;
    const uint32_t place = problem_->place_of(read, variant.record);
    return place < changed_places_.size() && changed_places_[place] != 0;
  });
}

bool Reachability::may_hold(size_t variant, size_t condition) const {
  return std::ranges::count(unmet_of(variant), condition) == 0 ||
         may_change(problem_->variant_or_goal(variant), condition);
}

bool Reachability::may_start(size_t variant) const {
  return std::ranges::all_of(unmet_of(variant), [&](uint32_t condition) {
    return may_change(problem_->variant_or_goal(variant), condition);
  });
}

bool Reachability::analyse(Problem& problem) {
  problem_ = &problem;
  const size_t count = problem.variants().size();
  unmet_.clear();
  starts_.assign(1, 0);
  problem.select_state(problem.start().data());
  for (size_t i = 0; i <= count && !problem.is_exhausted(); ++i) find_unmet(problem.variant_or_goal(i));
  starts_.resize(count + 2, unmet_.size());

  usable_.assign(count, 0);
  changed_places_.assign(problem.places().size(), 0);
  changed_variables_.assign(problem.domain().variables.size, 0);
  for (bool spreads = true; spreads;) {
    spreads = false;
    problem.charge(2 * count);
    for (size_t i = 0; i < count; ++i) {
      if (usable_[i] != 0 || !may_start(i)) continue;
      usable_[i] = 1;
      mark_changes(problem.variants()[i]);
      spreads = true;
    }
  }
  return may_start(count);
}

}  // namespace gai::runtime::planning
