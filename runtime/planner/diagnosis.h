// Finds out why a problem has no plan, for `explain` and the log. It starts at a condition of the goal that
// can never hold, and follows what blocks the actions that would help, until it reaches the root cause. What
// "never" means comes from reachability, from the numeric ranges, and from visiting all states if they are
// few.
#pragma once

#include "runtime/planner/numeric/counting.h"
#include "runtime/planner/successors.h"

namespace gai::runtime::planning {

// The problem is known to have no plan, and `reachability` has analysed it.
Obstacle diagnose(Problem& problem, const Masks& masks, const Reachability& reachability,
                  std::pmr::memory_resource& memory);

}  // namespace gai::runtime::planning
