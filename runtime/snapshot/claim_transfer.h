// Brings what running options and actions hold in line with their edited `claims`. One that now claims
// something else gives up what it had and takes that, the oldest cell first. If it cannot, its option ends
// without hooks, and the cell decides again.
#pragma once

#include "runtime/snapshot/plan.h"

namespace gai::runtime {

// `state` has all its minds. This also counts the holders of each claim.
void transfer_claims(const Image& old, const MigrationPlan& plan, State& state, Report& report, Arena& arena);

}  // namespace gai::runtime
