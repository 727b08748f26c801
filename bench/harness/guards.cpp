#include "bench/harness/figures.h"
#include "bench/harness/race.h"
#include "bench/harness/report.h"
#include "bench/harness/script.h"
#include "bench/harness/timing.h"

namespace gai::bench {
namespace {

constexpr float kFrame = 1.0F / 60;
constexpr int kFramesInRound = 12;  // in which each guard decides once

struct Town {
  explicit Town(const Module& module, const gai_jobs& jobs = {}) : simulation(module, jobs) {
    for (int i = 0; i < 2 * kFramesInRound; ++i) step();
  }

  void step() { simulation.step(kFrame); }

  Simulation simulation;
  Samples times;
};

// Gives the time of a frame on one thread. `smaller` is that of a town a tenth of the size, or 0.
double time_town(int guards, gai_tier tier, double smaller) {
  const Module module = compile_script("town", guards, {}, tier);
  const Jobs jobs(2);
  Town alone(module);
  Town shared(module, jobs.get());
  for (int round = 0; round < kRounds; ++round) {
    for (Town* town : {&alone, &shared})
      town->times.push_back(seconds_per_step(Clock::Wall, *town, kFramesInRound));
  }
  const double frame = median(alone.times);
  print_row({count_text(guards), time_text(frame), time_text(frame / guards),
             smaller > 0 ? ratio_text(frame / smaller) : "", time_text(median(shared.times)),
             count_text(alone.simulation.bytes() / guards)});
  return frame;
}

}  // namespace

void report_guards(bool tiny) {
  print_heading("The standard library's guards at 60 Hz: wall time of a frame. It needs two idle cores.",
                {"Guards", "One thread", "For each", "Growth", "Two threads", "Bytes for each"});
  if (tiny) {
    time_town(20, GAI_TIER_UNOPTIMISED, 0);
    return;
  }
  double smaller = 0;
  for (const int guards : {1000, 10'000, 100'000}) smaller = time_town(guards, GAI_TIER_OPTIMISED, smaller);
}

}  // namespace gai::bench
