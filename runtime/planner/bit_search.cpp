#include "runtime/planner/bit_search.h"

#include <algorithm>
#include <bit>

namespace gai::runtime::planning {

bool BitSearch::choose_variants(Problem& problem) {
  usable_ = 0;
  const std::span<const Variant> variants = problem.variants();
  for (uint32_t i = 0; i < variants.size(); ++i) {
    const Variant& variant = variants[i];
    const abi::Rule& rule = *variant.rule;
    Step step{i, rule.least_cost};
    if (rule.ground != nullptr) {
      bool holds = true;
      if (problem.test_all(rule.conditions, variant.record, holds) != 0) return false;
      if (!holds) continue;
      if (rule.cost != nullptr && problem.price(*rule.cost, variant.record, step.cost) != 0) return false;
      if (step.cost == kUnreachable) continue;
    }
    const uint64_t action = uint64_t{1} << variant.index;
    if ((usable_ & action) == 0 || step.cost < steps_[variant.index].cost) steps_[variant.index] = step;
    usable_ |= action;
  }
  return true;
}

bool BitSearch::begin(Problem& problem, const Masks& masks, const PatternDatabase& pattern) {
  const Variant& goal = problem.goal();
  bool may_hold = true;
  if (problem.test_all(goal.rule->conditions, goal.record, may_hold) != 0 || !may_hold ||
      !choose_variants(problem)) {
    return false;
  }
  problem_ = &problem;
  masks_ = &masks;
  pattern_ = &pattern;
  wanted_ = masks.tests(goal.index).front();
  waiting_.clear();
  later_.clear();
  queued_ = 0;
  least_waiting_ = kUnreachable;
  reach(problem.start().front(), kNone, {});
  return true;
}

void BitSearch::reach(uint64_t state, uint32_t parent, Step step) {
  const uint32_t node = tree_.node_of(std::span<const uint64_t, 1>(&state, 1));
  if (!tree_.improve(node, parent, step)) return;
  tree_[node].estimate = pattern_->estimate(state);
  tree_[node].is_goal = wanted_.matches(state);
  tree_.open(node);
}

void BitSearch::add_successors(uint32_t node, uint64_t actions) {
  const uint64_t state = tree_.state(node).front();
  const size_t work = tree_.work_per_state();
  for (; actions != 0; actions &= actions - 1) {
    problem_->charge(work);
    const auto action = static_cast<uint32_t>(std::countr_zero(actions));
    reach(masks_->only_flip(action).applied_to(state), node, steps_[action]);
  }
}

void BitSearch::expand(uint32_t node) {
  tree_.expand(node);
  const uint64_t state = tree_.state(node).front();
  const double estimate = tree_[node].estimate;
  uint64_t now = 0;
  uint64_t later = 0;
  // Which actions wait cannot be foreseen, so the loop has no branch. Positive costs order as their bits do.
  auto least_later = std::bit_cast<uint64_t>(double{kUnreachable});
  for (uint64_t actions = masks_->passed_by(state) & usable_; actions != 0; actions &= actions - 1) {
    const int action = std::countr_zero(actions);
    const uint64_t next = masks_->only_flip(static_cast<uint32_t>(action)).applied_to(state);
    const double left = steps_[static_cast<size_t>(action)].cost + pattern_->estimate(next);
    const uint64_t leads_on = uint64_t{next != state} & uint64_t{left != kUnreachable};
    const uint64_t waits = leads_on & uint64_t{left > estimate};
    now |= (leads_on ^ waits) << action;
    later |= waits << action;
    least_later = std::min(least_later, std::bit_cast<uint64_t>(left) | (waits - 1));
  }
  constexpr size_t kWorkPerExpansion = 12;
  problem_->charge(kWorkPerExpansion);
  add_successors(node, now);
  if (later == 0) return;
  waiting_.push_back({node, later, tree_[node].cost + std::bit_cast<double>(least_later)});
  least_waiting_ = std::min(least_waiting_, waiting_.back().least_total);
}

[[gnu::flatten]] Progress BitSearch::run(uint32_t expansions, size_t most_bytes) {
  for (const PlanningWork end = problem_->work() + kWorkPerSlice; problem_->work() < end;) {
    if (tree_.least_total() > least_waiting_) {
      for (; queued_ < waiting_.size(); ++queued_)
        later_.push(waiting_[queued_].least_total, static_cast<uint32_t>(queued_));
      const Waiting first = waiting_[later_.pop().item()];
      least_waiting_ = later_.least_cost();
      add_successors(first.node, first.actions);
      continue;
    }
    const uint32_t node = tree_.take_best();
    if (node == kNone) return Progress::Exhausted;
    if (tree_[node].is_goal) {
      found_ = node;
      return Progress::Found;
    }
    if (tree_.expanded() >= expansions) {
      tree_.open(node);
      return Progress::AtLimit;
    }
    if (!tree_.has_room(most_bytes)) return Progress::OutOfRoom;
    expand(node);
  }
  return Progress::Paused;
}

}  // namespace gai::runtime::planning
