// Runs the sides of each workload in turns, checks that they agree, and reports their times.
#pragma once

#include <string_view>
#include <vector>

#include "bench/harness/report.h"
#include "bench/workloads/workload.h"

namespace gai::bench {

inline constexpr int kRounds = 9;  // after one to warm up

// The main table, which gets a row for each race
class RaceTable {
 public:
  explicit RaceTable(bool tiny);

  // Throws if the sides disagree.
  void race(const Workload& workload);
  // Prints the mean of the ratios, and then the games' outcomes.
  void finish() const;

 private:
  bool tiny_;
  std::vector<double> over_cpp_;
  std::vector<double> over_jit_;
  std::vector<Row> outcomes_;
};

// Runs one side ("gai", "built", "cpp" or "lua") and nothing else, for a profiler.
void run_alone(const Workload& workload, std::string_view side, double seconds);

}  // namespace gai::bench
