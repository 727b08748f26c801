// The Lua side: a LuaJIT process that runs driver.lua, and times its own steps.
#pragma once

#include "bench/harness/process.h"
#include "bench/workloads/workload.h"

namespace gai::bench {

class LuaPeer {
 public:
  LuaPeer(const Workload& workload, const State& start);

  double seconds_per_step(int steps);
  State state();

 private:
  void ask(int steps);
  double read_number();

  Process process_;
  size_t column_count_;
  size_t cell_count_;
};

}  // namespace gai::bench
