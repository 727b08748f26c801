// A cache of outcomes, by the keys of their problems. It has a fixed size, and starts anew when it is full.
// It saves time but no work: a hit is charged what the search took.
#pragma once

#include <optional>

#include "runtime/planner/search_tree.h"

namespace gai::runtime::planning {

class OutcomeCache {
 public:
  explicit OutcomeCache(std::pmr::memory_resource& memory);

  struct Hit {
    PlanOutcome outcome;  // without its steps and their cost
    bool has_observations;
  };
  std::optional<Hit> recall(Problem& problem, Vector<Step>& steps) const;
  void keep(const Problem& problem, const PlanOutcome& outcome, std::span<const Step> steps);

 private:
  struct Entry {
    PlanStatus status;
    bool is_cheapest;
    uint32_t expanded;
    PlanningWork work;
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
