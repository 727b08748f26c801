// Improves a plan that is not known to be cheapest, by variable neighbourhood descent. A move drops a step,
// gives it another variant of its action, takes it earlier or later, or reverses a run of steps. The changed
// plan is then run with the script's own clauses, and is kept if it reaches the goal for less.
//
// Each run goes through the search tree, which cuts out any loop and keeps the cheapest way to each state.
#pragma once

#include "runtime/planner/successors.h"

namespace gai::runtime::planning {

class LocalSearch {
 public:
  LocalSearch(SearchTree& tree, std::pmr::memory_resource& memory);

  void begin(Problem& problem, const Masks& masks, std::span<const Step> plan);
  // For one slice. Found is a plan that is no dearer than any before, and Exhausted means that no move helps.
  Progress run(size_t most_bytes);
  uint32_t found() const { return path_.back(); }

 private:
  enum class Move : uint8_t { Drop, Replace, Delay, Advance, Reverse };

  bool next_move();
  void make_trial();
  bool take_step();
  void accept();

  SearchTree& tree_;
  Problem* problem_ = nullptr;
  Successors successors_;
  size_t first_interned_bytes_ = 0;
  Vector<uint32_t> plan_;  // the variants of the best plan
  Vector<uint32_t> path_;  // the node before each of its steps, and then the goal
  double cost_ = kUnreachable;

  // A round tries the moves of one reach at each step. One that improves the plan leads back to reach 0.
  Move move_ = Move::Drop;
  size_t first_ = 0;  // the first step that the move changes
  size_t reach_ = 0;  // how many steps later the last is, or how many variants later the replacement
  bool has_moved_ = false;
  bool has_improved_ = false;

  // The changed plan, from `first_` on, and how far it has been run.
  Vector<uint32_t> trial_;
  size_t taken_ = 0;
  uint32_t node_ = kNone;
};

}  // namespace gai::runtime::planning
