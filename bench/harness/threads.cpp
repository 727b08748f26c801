#include <fmt/core.h>

#include "bench/harness/figures.h"
#include "bench/harness/race.h"
#include "bench/harness/report.h"
#include "bench/harness/script.h"
#include "bench/harness/timing.h"
#include "tools/serial_share.h"

namespace gai::bench {
namespace {

constexpr int kWarmUpSteps = 3;

std::string serial_share_text(const Module& module, int steps) {
  tools::SerialShare share([] { return now(Clock::Cpu); });
  Simulation simulation(module, share.jobs());
  for (int i = 0; i < kWarmUpSteps; ++i) simulation.step();
  for (int i = 0; i < steps * kRounds; ++i) share.time([&] { simulation.step(); });
  return fmt::format("{:.1f}%", share.percent());
}

// New worlds for each pass keep the planner's cache from helping.
void compare_threads(const char* script, int size, int steps, int passes) {
  const Module module = compile_script(script, size);
  const Jobs jobs(2);
  Samples one_thread;
  Samples two_threads;
  for (int pass = 0; pass < passes; ++pass) {
    Simulation alone(module);
    Simulation shared(module, jobs.get());
    alone.step();
    shared.step();
    for (int round = 0; round < kRounds; ++round) {
      one_thread.push_back(seconds_per_step(Clock::Wall, alone, steps));
      two_threads.push_back(seconds_per_step(Clock::Wall, shared, steps));
    }
    if (alone.world().hash() != shared.world().hash())
      throw std::runtime_error(std::string(script) + ".gai ends in another state on two threads");
  }
  print_row({script, count_text(size), time_text(least(one_thread)), time_text(least(two_threads)),
             ratio_text(least(one_thread) / least(two_threads)), serial_share_text(module, steps)});
}

}  // namespace

void report_threads(bool tiny) {
  print_heading("Two threads against one: wall time of a step, in the best round. It needs two idle cores.",
                {"Script", "Cells", "One thread", "Two threads", "Speed-up", "Serial share"});
  const int passes = tiny ? 1 : 3;
  for (const Workload& workload :
       {scoring_workload(), planning_workload(), flock_workload(), patrols_workload(), soldiers_workload()})
    compare_threads(workload.script, tiny ? workload.tiny_size : workload.size, workload.steps, passes);
  for (const char* script : {"neighbours", "churn"}) compare_threads(script, tiny ? 10 : 100'000, 5, passes);
  for (const char* script : {"farm", "crowd"}) compare_threads(script, tiny ? 10 : 10'000, 5, passes);
  for (const char* script : {"cells", "scoring"}) compare_threads(script, 10, tiny ? 1 : 1000, passes);
}

}  // namespace gai::bench
