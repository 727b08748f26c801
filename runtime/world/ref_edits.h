// Lands the `add_ref`, `claim` and `clear_ref` calls that cells have logged, in spawn order.
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/world/worker.h"

namespace gai::runtime {

// `spare` is working space.
void land_ref_edits(State& state, std::pmr::vector<RefEdit>& spare);

}  // namespace gai::runtime
