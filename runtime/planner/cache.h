// Outcomes by the keys of their problems. It has a fixed size, and starts anew when it is full.
#pragma once

#include "runtime/planner/tree.h"

namespace gai::runtime::planning {

class OutcomeCache {
 public:
  explicit OutcomeCache(std::pmr::memory_resource& memory);

  // Gives all of the outcome but its steps and their cost.
  bool recall(Problem& problem, PlanOutcome& outcome, Vector<Step>& steps) const;
  void keep(const Problem& problem, const PlanOutcome& outcome, std::span<const Step> steps);

 private:
  struct Entry {
    PlanStatus status;
    uint32_t expanded;
    Obstacle obstacle;
    // In `words_`: the steps, and then what the search observed beyond its key.
    size_t first;
    size_t steps;
    size_t observations;
  };

  void clear();

  WordTable keys_;
  Vector<Entry> entries_;
  Words words_;
};

}  // namespace gai::runtime::planning
