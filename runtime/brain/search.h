// The search for a plan, which a goal must find before it can win.
#pragma once

#include "runtime/brain/turn.h"

namespace gai::runtime {

// From the present state, without the variants that wait to retry or whose claims are taken. `activity` is
// the goal's. The outcome lasts until the thread's next search.
const PlanOutcome& search_plan(Turn& turn, const abi::Option& goal, const abi::Activity& activity,
                               SearchLog* log = nullptr);

}  // namespace gai::runtime
