// Moves the minds of one cell type under a new brain. What runs goes on if the new script can run it, and
// otherwise ends without hooks. A mind comes out as the lifecycle expects it, whatever went in.
#pragma once

#include "runtime/snapshot/converter.h"
#include "runtime/snapshot/plan.h"

namespace gai::runtime {

// `type` has a brain, and had one. All its vars are in place.
void transfer_minds(const Image& old, const MigrationPlan& plan, State& state, uint32_t type,
                    Converter& converter, Report& report, Arena& arena);

// Once all minds are in place: tells the host, in the next iteration, of its actions that have ended, and
// after a load of those that run.
void transfer_calls(const Image& image, State& old, State& state);

}  // namespace gai::runtime
