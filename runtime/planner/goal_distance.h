// How far a state is from the goal, by how far the goal's comparisons are from true: `wood >= 8` is 5 away
// where wood is 3. That needs no model of the actions, so it serves where their effects are not linear. It is
// no bound of the cost.
#pragma once

#include "runtime/planner/numeric/interpreter.h"
#include "runtime/planner/reachability.h"

namespace gai::runtime::planning {

struct Distance {
  double amounts = 0;  // the share that is left of what the goal's comparisons lacked at the start
  double others = 0;   // about how many of its other conditions are unmet

  bool is_zero() const { return amounts == 0 && others == 0; }
};

class GoalDistance {
 public:
  explicit GoalDistance(std::pmr::memory_resource& memory);

  // The subgoals are the first few of `variants` that cannot start at once.
  void begin(Problem& problem, const Reachability& reachability, std::span<const uint32_t> variants);
  // These select `state`. The distance is zero only where the goal is met.
  Distance to_goal(const uint64_t* state);
  // It falls most with each subgoal that is `taken`, and a little as another comes nearer to starting.
  double to_subgoals(const uint64_t* state, uint32_t taken);
  // As a set of subgoals, which is empty if the variant is none.
  uint32_t subgoal_of(uint32_t variant) const;

 private:
  struct Subgoal {
    uint32_t variant;
    double first_gap;
  };

  void select(const uint64_t* state);
  double gap_of(const Variant& variant, size_t condition);
  double gap_of(const Variant& variant);

  Problem* problem_ = nullptr;
  Features features_;
  Algebra algebra_;
  TermInterpreter interpreter_;
  const uint64_t* state_ = nullptr;
  Vector<double> first_gaps_;  // by the goal's condition; 0 for those that are no amounts
  size_t amount_count_ = 0;
  Vector<Subgoal> subgoals_;
};

}  // namespace gai::runtime::planning
