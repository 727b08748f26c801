// The second half of a migration. It fills a new State from an Image as the plan says, converting the values
// that are kept and computing those that are new.
#pragma once

#include "runtime/snapshot/plan.h"

namespace gai::runtime {

// `state` has its consts and graphs, and nothing else. After a Rejection it may only be destroyed.
void transfer(const Image& old, const MigrationPlan& plan, State& state, Report& report, Arena& arena);

}  // namespace gai::runtime
