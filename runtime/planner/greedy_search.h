// The last resort, once the searches that can prove a plan cheapest have met their limits. It is guided by
// the goal's distance alone, and proves nothing. Three orders of the open states take turns:
//
// - the nearest to the goal, and of those the cheapest;
// - the nearest to the goal, and of those the nearest to starting a step that its path has not taken yet,
//   which leads across the plateaus where the goal's own comparisons do not move;
// - a sweep from far to near that takes the cheapest at each distance, as in anytime column search.
//
// Once there is a plan only the sweeps go on. They act as a beam that widens, and so find cheaper ones.
#pragma once

#include "runtime/planner/goal_distance.h"
#include "runtime/planner/successors.h"
#include "runtime/planner/symmetry.h"

namespace gai::runtime::planning {

class GreedySearch {
 public:
  GreedySearch(SearchTree& tree, std::pmr::memory_resource& memory);

  // The goal is not met at the start.
  void begin(Problem& problem, const Masks& masks, const Reachability& reachability);
  // For one slice. Found is a plan that is cheaper than `bound`. `most_bytes` is for what this search adds.
  Progress run(uint32_t expansions, size_t most_bytes, double bound);
  uint32_t found() const { return found_; }

 private:
  // What is known of a node besides its cost.
  struct Rating {
    Distance distance;
    uint32_t taken = 0;  // the subgoals on its path, since the goal last came nearer
  };

  size_t bytes() const;
  uint32_t level_of(const Distance& distance) const;
  void open(uint32_t node);
  void rate(uint32_t node, uint32_t variant);
  uint32_t take_from(CostQueue& queue);
  uint32_t sweep_on();
  bool choose();
  void price_steps(PlanningWork end);
  bool take_step();

  SearchTree& tree_;
  Problem* problem_ = nullptr;
  Successors successors_;
  Symmetry symmetry_;
  GoalDistance distance_;
  Vector<uint32_t> variants_;  // the usable ones, the nearest first
  Vector<Rating> ratings_;     // by node
  CostQueue by_cost_;
  CostQueue by_subgoals_;
  Vector<CostQueue> levels_;
  size_t entries_ = 0;  // that have been put in any queue
  size_t first_interned_bytes_ = 0;
  uint32_t sweep_below_ = 0;
  uint32_t expanded_ = 0;
  double bound_ = kUnreachable;
  uint32_t found_ = kNone;

  // An expansion may take many slices: it prices each variant, and then takes the cheapest of each action.
  uint32_t expanding_ = kNone;
  size_t priced_ = 0;
  CostQueue steps_;
  Vector<uint32_t> steps_left_;  // by action
};

}  // namespace gai::runtime::planning
