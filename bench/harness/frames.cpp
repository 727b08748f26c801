#include "bench/harness/figures.h"
#include "bench/harness/report.h"
#include "bench/harness/script.h"
#include "bench/harness/timing.h"

namespace gai::bench {
namespace {

void time_each_step(int agents, int steps) {
  const Module module = compile_script("scoring", agents);
  Simulation simulation(module);
  for (int i = 0; i < 3; ++i) simulation.step();
  Samples times;
  for (int i = 0; i < steps; ++i) times.push_back(seconds_per_step(Clock::Cpu, simulation, 1));
  print_row({count_text(agents), count_text(steps), time_text(median(times)),
             time_text(percentile(times, 99)), count_text(simulation.bytes() / agents)});
}

}  // namespace

void report_frames(bool tiny) {
  print_heading("Single steps of scoring.gai, where every agent decides in each: CPU time on one thread.",
                {"Agents", "Steps", "Median", "99th percentile", "Bytes for each cell"});
  if (tiny) return time_each_step(100, 5);
  time_each_step(1000, 1000);
  time_each_step(10'000, 300);
  time_each_step(100'000, 101);
}

}  // namespace gai::bench
