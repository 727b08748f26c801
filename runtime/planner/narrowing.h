// Makes a problem smaller, for a search that has had to start again because cells that it had read were
// despawned. With fewer variants it ends sooner, and reads fewer cells.
#pragma once

#include "runtime/planner/successors.h"

namespace gai::runtime::planning {

// Each degree keeps a quarter of an action's variants: first the cheapest of those that can start now, and
// then the nearest. `successors` has the start state selected. Gives whether any variant was dropped.
bool narrow(Problem& problem, Successors& successors, uint32_t degree, std::pmr::memory_resource& memory);

}  // namespace gai::runtime::planning
