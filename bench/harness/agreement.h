// Checks that a peer did the same job as the script. Each throws if it did not.
#pragma once

#include "bench/workloads/workload.h"

namespace gai::bench {

// Compares the cells one by one.
void expect_agreement(const Workload& workload, const char* side, const State& actual, const State& expected);

// Compares what came of a game. A `tiny` run is too short for chance to even out, and gets more leeway.
void expect_outcomes(const Workload& game, const Column& actual, const Column& expected, bool tiny);

}  // namespace gai::bench
