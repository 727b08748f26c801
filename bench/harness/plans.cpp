// What the planning budget promises: no long step however many plan, and long plans in little time.
#include "bench/harness/figures.h"
#include "bench/harness/report.h"
#include "bench/harness/script.h"
#include "bench/harness/timing.h"

namespace gai::bench {
namespace {

constexpr double kBudgetSeconds = 4e-3;

// Each step does the same work in each pass, so its least time is free of what other programs took.
void report_worst_step(int planners, int steps, int passes) {
  const Module module = compile_script("crafters", planners);
  Samples times(static_cast<size_t>(steps), 1e9);
  int served = 0;
  for (int pass = 0; pass < passes; ++pass) {
    Simulation simulation(module);
    World& world = simulation.world();
    world.set_planning_budget(GAI_DEFAULT_PLANNING_BUDGET);
    for (double& time : times) time = std::min(time, seconds_of(Clock::Cpu, [&] { simulation.step(); }));
    served = 0;
    for (const gai_cell cell : world.cells())
      served += world.read<int32_t>(cell, module.member("Crafter", "pick"));
  }
  const double worst = percentile(times, 100);
  print_row({count_text(static_cast<size_t>(planners)), time_text(median(times)), time_text(worst),
             ratio_text(worst / kBudgetSeconds), count_text(static_cast<size_t>(served))});
}

// Without a budget, the plan arrives in the first step.
void report_time_to_plan(const Module& module, int picks, int passes) {
  Samples times;
  size_t length = 0;
  for (int pass = 0; pass < passes; ++pass) {
    Simulation simulation(module);
    World& world = simulation.world();
    const gai_cell crafter = world.cells().front();
    world.write(crafter, module.member("Crafter", "picks_wanted"), picks);
    times.push_back(seconds_of(Clock::Cpu, [&] { simulation.step(); }));
    for (length = 1; world.read<int32_t>(crafter, module.member("Crafter", "pick")) < picks; ++length)
      simulation.step();
  }
  print_row({count_text(length), time_text(least(times)), ratio_text(least(times) / kBudgetSeconds)});
}

}  // namespace

void report_plans(bool tiny) {
  const int passes = tiny ? 1 : 3;
  print_heading("Planning under the default budget of 4 ms: CPU time of each of 600 steps, on one thread.",
                {"Planners", "Median step", "Worst step", "Worst / budget", "Goals met"});
  for (const int planners : {10, 200, 1000}) report_worst_step(planners, tiny ? 1 : 600, passes);

  print_heading("The time to a cheapest crafting plan, by its length.", {"Steps", "Time", "Time / budget"});
  const Module module = compile_script("crafters", 1);
  for (const int picks : {1, 2, 4, 10, 20, 40}) {
    if (!tiny || picks == 1) report_time_to_plan(module, picks, passes);
  }
}

}  // namespace gai::bench
