// Cuts short each running `wait` whose seconds an edit has changed, so that it ends within the new time.
#pragma once

#include "runtime/snapshot/plan.h"

namespace gai::runtime {

// `state` has all its minds and claims, as the seconds may read them.
void shorten_edited_waits(const MigrationPlan& plan, State& state);

}  // namespace gai::runtime
