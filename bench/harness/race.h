// Runs the three sides of a workload in turns, checks that they agree, and reports their times.
#pragma once

#include <string_view>

#include "bench/workloads/workload.h"

namespace gai::bench {

inline constexpr int kRounds = 9;  // after one to warm up

void print_race_heading();
// Throws if the sides disagree.
void race(const Workload& workload, bool tiny);

// Runs one side ("gai", "cpp" or "lua") and nothing else, for a profiler.
void run_alone(const Workload& workload, std::string_view side, double seconds);

}  // namespace gai::bench
