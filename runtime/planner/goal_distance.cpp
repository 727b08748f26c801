#include "runtime/planner/goal_distance.h"

#include "runtime/planner/search_tree.h"

namespace gai::runtime::planning {

namespace {

constexpr size_t kMostSubgoals = 32;  // a set of them is one word
// Each state is measured against all the subgoals within one slice.
constexpr PlanningWork kMostWorkOfSubgoals = 2 * kWorkPerSlice;

}  // namespace

GoalDistance::GoalDistance(std::pmr::memory_resource& memory)
    : features_(memory),
      algebra_(memory),
      interpreter_(features_, algebra_, memory),
      first_gaps_(&memory),
      subgoals_(&memory) {}

void GoalDistance::begin(Problem& problem, const Reachability& reachability,
                         std::span<const uint32_t> variants) {
  problem_ = &problem;
  features_.begin(problem);
  interpreter_.begin(problem);
  select(problem.start().data());
  first_gaps_.clear();
  amount_count_ = 0;
  for (size_t condition = 0; condition < condition_count(*problem.goal().rule); ++condition) {
    const double gap = gap_of(problem.goal(), condition);
    first_gaps_.push_back(gap == 1 ? 0 : gap);
    amount_count_ += first_gaps_.back() != 0 ? 1 : 0;
  }
  subgoals_.clear();
  const PlanningWork end = problem.work() + kMostWorkOfSubgoals;
  for (const uint32_t variant : variants) {
    if (subgoals_.size() == kMostSubgoals || problem.work() > end) break;
    if (!reachability.can_start_at_once(variant))
      subgoals_.push_back({variant, gap_of(problem.variants()[variant])});
  }
}

void GoalDistance::select(const uint64_t* state) {
  state_ = state;
  problem_->select_state(state);
  interpreter_.select_state(state);
  algebra_.clear();
}

// The script's own code says whether the condition holds. One that faults or has no margin is 1 away.
double GoalDistance::gap_of(const Variant& variant, size_t condition) {
  constexpr double kLeastGap = 1e-30;
  constexpr double kGreatestGap = 1e30;
  const abi::Rule& rule = *variant.rule;
  problem_->charge(2);
  if (condition < rule.tests.size)
    return bit_of(state_, rule.tests[condition].bit) == (rule.tests[condition].value != 0) ? 0 : 1;
  const abi::Clause& clause = rule.conditions[condition - rule.tests.size];
  if (bool holds = false; problem_->test(clause, variant.record, holds) == 0 && holds) return 0;
  interpreter_.select_variant(variant);
  const Symbolic truth = interpreter_.condition(clause);
  return truth.is(0) ? std::clamp(truth.margin, kLeastGap, kGreatestGap) : 1;
}

double GoalDistance::gap_of(const Variant& variant) {
  double sum = 0;
  for (size_t condition = 0; condition < condition_count(*variant.rule); ++condition)
    sum += gap_of(variant, condition);
  return sum;
}

Distance GoalDistance::to_goal(const uint64_t* state) {
  select(state);
  Distance distance;
  for (size_t condition = 0; condition < first_gaps_.size(); ++condition) {
    const double gap = gap_of(problem_->goal(), condition);
    if (first_gaps_[condition] != 0) {
      distance.amounts += gap / first_gaps_[condition] / static_cast<double>(amount_count_);
    } else {
      // The gap has no scale here, so it must not outweigh all the rest.
      distance.others += 2 * gap / (1 + gap);
    }
  }
  return distance;
}

double GoalDistance::to_subgoals(const uint64_t* state, uint32_t taken) {
  select(state);
  double sum = 0;
  for (size_t i = 0; i < subgoals_.size(); ++i) {
    if (((taken >> i) & 1) != 0) continue;
    const double gap = gap_of(problem_->variants()[subgoals_[i].variant]);
    sum += kMostSubgoals + (gap == 0 ? 0 : gap / (gap + subgoals_[i].first_gap));
  }
  return sum;
}

uint32_t GoalDistance::subgoal_of(uint32_t variant) const {
  const auto found = std::ranges::find(subgoals_, variant, &Subgoal::variant);
  return found == subgoals_.end() ? 0 : uint32_t{1} << (found - subgoals_.begin());
}

}  // namespace gai::runtime::planning
