#include <fmt/core.h>

#include "bench/harness/figures.h"
#include "bench/harness/race.h"
#include "bench/harness/report.h"
#include "bench/harness/script.h"
#include "bench/harness/timing.h"

namespace gai::bench {
namespace {

struct Growth {
  const char* script;
  int size;  // of the smaller world
  int warm_up_steps;
  int steps;                      // in one round
  const char* counter = nullptr;  // a global that shows that the world got its work done
};

constexpr Growth kGrowths[] = {
    {"cells", 100'000, 5, 10},
    {"churn", 100'000, 5, 5},
    {"farm", 1000, 40, 10, "tasks_done"},
};

struct SizedWorld {
  SizedWorld(const Growth& growth, int size)
      : module(compile_script(growth.script, size)), simulation(module) {
    for (int i = 0; i < growth.warm_up_steps; ++i) simulation.step();
    if (growth.counter != nullptr && simulation.world().read<int32_t>(module.global(growth.counter)) == 0)
      throw std::runtime_error(fmt::format("{} is still 0 in {}.gai", growth.counter, growth.script));
  }

  Module module;
  Simulation simulation;
  Samples times;
};

std::string megabytes_text(size_t bytes) {
  return fmt::format("{:.1f} MB", static_cast<double>(bytes) / 1e6);
}

}  // namespace

void report_scaling(bool tiny) {
  print_heading("Ten times the cells: CPU time of a step on one thread, and the world's memory.",
                {"Script", "Cells", "Step", "Step at 10x", "Ratio", "Memory", "Memory at 10x", "Ratio"});
  for (const Growth& growth : kGrowths) {
    const int size = tiny ? 10 : growth.size;
    SizedWorld small(growth, size);
    SizedWorld large(growth, size * 10);
    for (int round = 0; round < kRounds; ++round) {
      for (SizedWorld* world : {&small, &large})
        world->times.push_back(seconds_per_step(Clock::Cpu, world->simulation, growth.steps));
    }
    const size_t small_bytes = small.simulation.bytes();
    const size_t large_bytes = large.simulation.bytes();
    print_row({growth.script, count_text(small.simulation.world().cells().size()),
               time_text(median(small.times)), time_text(median(large.times)),
               ratio_text(median_ratio(large.times, small.times)), megabytes_text(small_bytes),
               megabytes_text(large_bytes),
               ratio_text(static_cast<double>(large_bytes) / static_cast<double>(small_bytes))});
  }
}

}  // namespace gai::bench
