// The GAI side: a script of bench/workloads, compiled and run through the public API as a game would.
#pragma once

#include <string>

#include "bench/workloads/workload.h"
#include "gai/jit.hpp"

namespace gai::bench {

// `size` replaces the value of its const SIZE.
Module compile_script(const std::string& stem, int size, const char* snippet = nullptr);

// A started world. A fault throws, as it would make a step look cheap.
class Simulation {
 public:
  explicit Simulation(const Module& module, const gai_jobs& jobs = {});

  void step();
  size_t bytes() const { return gai_world_memory(world_.get()); }
  World& world() { return world_; }

 private:
  World world_;
};

class ScriptSide final : public Side {
 public:
  ScriptSide(const Workload& workload, int size);

  void step() override { simulation_.step(); }
  State state() override;
  void restart() { simulation_ = Simulation(module_); }

 private:
  const Workload& workload_;
  Module module_;
  Simulation simulation_;
};

}  // namespace gai::bench
