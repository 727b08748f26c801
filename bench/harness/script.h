// The GAI side: a script of bench/workloads, compiled and run through the public API as a game would.
#pragma once

#include <string>
#include <vector>

#include "bench/workloads/workload.h"
#include "gai/jit.hpp"

namespace gai::bench {

// `size` replaces the value of its const SIZE, unless it is 0.
Module compile_script(const std::string& stem, int size, const std::vector<std::string>& snippets = {},
                      gai_tier tier = GAI_TIER_OPTIMISED);
// The same, with another value for one more const.
Module compile_variant(const std::string& stem, int size, const char* name, const char* value);
// The library that `gai build` makes of it with default options, loaded as a game would.
Module build_script(const std::string& stem, int size);

// A started world. A fault throws, as it would make a step look cheap.
class Simulation {
 public:
  explicit Simulation(const Module& module, const gai_jobs& jobs = {});

  void step(float dt = kDt);
  size_t bytes() const { return gai_world_memory(world_.get()); }
  World& world() { return world_; }

 private:
  World world_;
};

// A workload's script, compiled by the JIT.
class ScriptSide final : public Side {
 public:
  ScriptSide(const Workload& workload, int size, gai_tier tier = GAI_TIER_OPTIMISED);

  void step() override { simulation_.step(); }
  State state() override;
  Column outcomes();
  World& world() { return simulation_.world(); }
  void restart() { simulation_ = Simulation(module_); }

 private:
  const Workload& workload_;
  Module module_;
  Simulation simulation_;
};

}  // namespace gai::bench
