#include <fmt/core.h>

#include "bench/harness/figures.h"
#include "bench/harness/race.h"
#include "bench/harness/report.h"
#include "bench/harness/script.h"
#include "bench/harness/timing.h"

namespace gai::bench {
namespace {

// A const of a script that gets another value.
struct Variant {
  const char* label = nullptr;
  const char* name = nullptr;
  const char* value = nullptr;
};

struct Growth {
  const char* script;
  int size;  // of the smaller world
  int warm_up_steps;
  int steps;                      // in one round
  const char* counter = nullptr;  // a global that shows that the world got its work done
  Variant variant = {};
};

constexpr Growth kGrowths[] = {
    {"cells", 100'000, 5, 10},
    {"churn", 100'000, 5, 5},
    {"farm", 1000, 40, 10, "tasks_done"},
    {"neighbours", 10'000, 3, 5},
    {"neighbours", 10'000, 3, 5, nullptr, {"in five towns", "TOWNS", "5"}},
    {"neighbours", 10'000, 3, 5, nullptr, {"with an outlier", "HERMIT", "1_000_000.0"}},
    {"neighbours", 10'000, 3, 5, nullptr, {"nearest", "ASKS_NEAREST", "true"}},
    {"grudges", 10'000, 3, 100},
    {"grudges", 10'000, 3, 100, nullptr, {"with deaths", "DEATHS", "1"}},
};

Module module_of(const Growth& growth, int size) {
  if (growth.variant.name == nullptr) return compile_script(growth.script, size);
  return compile_variant(growth.script, size, growth.variant.name, growth.variant.value);
}

std::string label_of(const Growth& growth) {
  return growth.variant.name == nullptr ? growth.script
                                        : fmt::format("{}, {}", growth.script, growth.variant.label);
}

struct SizedWorld {
  SizedWorld(const Growth& growth, int size) : module(module_of(growth, size)), simulation(module) {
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
    print_row({label_of(growth), count_text(small.simulation.world().cells().size()),
               time_text(median(small.times)), time_text(median(large.times)),
               ratio_text(median_ratio(large.times, small.times)), megabytes_text(small_bytes),
               megabytes_text(large_bytes),
               ratio_text(static_cast<double>(large_bytes) / static_cast<double>(small_bytes))});
  }
}

}  // namespace gai::bench
