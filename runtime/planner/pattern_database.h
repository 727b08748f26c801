// A pattern database: the exact cost of the goal from every value of the lowest bits, in a simpler world
// where all other conditions hold and each action costs its least. No real plan is cheaper.
#pragma once

#include "runtime/planner/cost_queue.h"
#include "runtime/planner/masks.h"

namespace gai::runtime::planning {

class PatternDatabase {
 public:
  PatternDatabase(const abi::Domain& domain, const Masks& masks, std::pmr::memory_resource& memory);

  double estimate(uint64_t first_word) const { return costs_[first_word & bits_]; }

 private:
  uint64_t bits_;
  Vector<double> costs_;
};

}  // namespace gai::runtime::planning
