// The successor function that all searches share: whether a variant can start in a state, what it costs, and
// which state it leaves. It runs the script's own clauses, so estimates can never make a plan invalid.
#pragma once

#include "runtime/planner/masks.h"
#include "runtime/planner/search_tree.h"

namespace gai::runtime::planning {

class Successors {
 public:
  explicit Successors(std::pmr::memory_resource& memory) : before_(&memory), after_(&memory) {}

  void begin(Problem& problem, const Masks& masks) {
    problem_ = &problem;
    masks_ = &masks;
  }

  // Selects the state for `cost_of` and `apply`, until the evaluator is given another.
  void start_from(WordSpan state) {
    before_.assign(state.begin(), state.end());
    after_.resize(before_.size());
    problem_->select_state(before_.data());
    problem_->charge(before_.size() / 4);
  }
  WordSpan before() const { return before_; }
  WordSpan after() const { return after_; }

  // Infinite if the variant cannot start.
  float cost_of(const Variant& variant) {
    constexpr float kNever = std::numeric_limits<float>::infinity();
    problem_->charge(1);
    if (!masks_->passes(variant.index, before_.data())) return kNever;
    const abi::Rule& rule = *variant.rule;
    bool holds = true;
    float cost = rule.least_cost;
    abi::Fault fault = problem_->test_all(rule.conditions, variant.record, holds);
    if (fault == 0 && holds && rule.cost != nullptr)
      fault = problem_->price(*rule.cost, variant.record, cost);
    if (fault != 0) problem_->note_fault(fault);
    return fault == 0 && holds ? cost : kNever;
  }

  // Makes `after`. False if an effect faults.
  bool apply(const Variant& variant) {
    std::ranges::copy(before_, after_.begin());
    for (const Mask& flip : masks_->flips(variant.index))
      after_[flip.word] = flip.applied_to(after_[flip.word]);
    const std::span<const uint32_t> targets = problem_->targets(variant);
    for (size_t i = 0; i < targets.size(); ++i) {
      if (targets[i] == kNone) continue;
      const abi::Fault fault =
          problem_->apply(variant.rule->effects[i], variant.record, targets[i], after_.data());
      if (fault == 0) continue;
      problem_->note_fault(fault);
      return false;
    }
    return true;
  }

  // This may select `state`.
  abi::Fault test_goal(const uint64_t* state, bool& is_met) {
    const Variant& goal = problem_->goal();
    is_met = masks_->passes(goal.index, state);
    if (!is_met || goal.rule->conditions.size == 0) return 0;
    problem_->select_state(state);
    return problem_->test_all(goal.rule->conditions, goal.record, is_met);
  }

 private:
  Problem* problem_ = nullptr;
  const Masks* masks_ = nullptr;
  Words before_;
  Words after_;
};

}  // namespace gai::runtime::planning
