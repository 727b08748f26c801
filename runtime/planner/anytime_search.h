// A search that finds a plan early and then better ones, until it has proved one cheapest. It is A* over
// operator counting, with a dive after each of A*'s choices, as in anytime column search: open steps are also
// filed in levels, by how many steps the estimate says are left, and a dive expands the best of each lower
// level.
//
// What is open is a step, not a state. Most steps are never taken, so their states are never made or
// estimated.
#pragma once

#include "runtime/planner/numeric/counting.h"
#include "runtime/planner/successors.h"
#include "runtime/planner/symmetry.h"

namespace gai::runtime::planning {

class AnytimeSearch {
 public:
  explicit AnytimeSearch(std::pmr::memory_resource& memory);

  // The goal is not met at the start, which has the estimate `first`.
  void begin(Problem& problem, const Masks& masks, const NumericModel& model, OperatorCounting& counting,
             const Estimate& first, SearchLog* log, uint32_t first_logged);
  // For one slice. Found is a plan cheaper than any before, and Exhausted means that there is none.
  Progress run(uint32_t expansions, size_t most_bytes);
  void best_steps(Vector<Step>& steps) const { tree_.steps_to(best_, steps); }
  uint32_t expanded() const { return tree_.expanded(); }
  abi::Fault fault() const { return fault_; }
  size_t bytes() const;

 private:
  struct Edge {
    uint32_t node;  // that it starts from; or if `step` has no variant, a node that waits to be expanded
    Step step;
    bool is_taken;
  };

  static uint32_t level_of(uint32_t steps) { return std::min<uint32_t>(steps, kLevels - 1); }
  bool may_improve(double total) const { return total < best_cost_ * (1 - 1e-9); }
  void open(const Edge& edge, double total, uint32_t steps);
  bool has_open(CostQueue& queue);
  CostQueue* next_queue();
  Progress take(const CostQueue::Entry& entry);
  void go_on_expanding(PlanningWork end);

  static constexpr uint32_t kLevels = 2048;

  Problem* problem_ = nullptr;
  const NumericModel* model_ = nullptr;
  OperatorCounting* counting_ = nullptr;
  Successors successors_;
  Symmetry symmetry_;
  Vector<uint32_t> variants_;  // the usable ones, the nearest first
  SearchTree tree_;
  Vector<Estimate> estimates_;  // by node
  Vector<Edge> edges_;
  CostQueue all_;
  Vector<CostQueue> levels_;
  uint32_t dive_below_ = 0;  // the level that the dive has come down to; 0 once it has ended
  uint32_t dives_ = 0;
  uint32_t expanding_ = kNone;
  size_t tried_ = 0;
  uint32_t best_ = kNone;
  double best_cost_ = kUnreachable;
  abi::Fault fault_ = 0;
};

}  // namespace gai::runtime::planning
