// A* for a small boolean domain, where a state and a set of actions are each one word.
//
// The pattern's estimate is good enough that most successors are never needed. So expanding a state adds only
// those that keep its total, and the rest wait until the search has nothing cheaper left.
#pragma once

#include "runtime/planner/pattern_database.h"
#include "runtime/planner/search_tree.h"

namespace gai::runtime::planning {

class BitSearch {
 public:
  BitSearch(SearchTree& tree, std::pmr::memory_resource& memory)
      : tree_(tree), waiting_(&memory), later_(memory) {}

  // False if a clause faults, which is for the general search to run into, or not.
  bool begin(Problem& problem, const Masks& masks, const PatternDatabase& pattern);
  // Goes on until so many states have been expanded in all, or for one slice.
  Progress run(uint32_t expansions, size_t most_bytes);
  uint32_t found() const { return found_; }

 private:
  // The successors of a state that have not been added yet.
  struct Waiting {
    uint32_t node;
    uint64_t actions;
    double least_total;
  };

  bool choose_variants(Problem& problem);
  void reach(uint64_t state, uint32_t parent, Step step);
  void expand(uint32_t node);
  void add_successors(uint32_t node, uint64_t actions);

  SearchTree& tree_;
  Problem* problem_ = nullptr;
  const Masks* masks_ = nullptr;
  const PatternDatabase* pattern_ = nullptr;
  Mask wanted_;
  uint64_t usable_ = 0;
  std::array<Step, 64> steps_{};  // the cheapest variant of each action
  Vector<Waiting> waiting_;
  CostQueue later_;
  size_t queued_ = 0;  // how many of `waiting_` have been put in `later_`
  double least_waiting_ = kUnreachable;
  uint32_t found_ = kNone;
};

}  // namespace gai::runtime::planning
