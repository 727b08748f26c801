// The second half of a migration: fills a new state from an Image, as a plan says.
#pragma once

#include "runtime/snapshot/plan.h"

namespace gai::runtime {

// `state` has its consts and graphs, and nothing else. After a Rejection it is only fit to be destroyed.
void transfer(const Image& old, const MigrationPlan& plan, State& state, Report& report, Arena& arena);

}  // namespace gai::runtime
