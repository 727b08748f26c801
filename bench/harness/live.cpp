#include "gai/live.h"

#include "bench/harness/figures.h"
#include "bench/harness/report.h"
#include "bench/harness/script.h"
#include "bench/harness/timing.h"

namespace gai::bench {
namespace {

constexpr const char* kDrawing = "draw_circle(pos, 2); draw_line(pos, pos + velocity, #red)";

Module compile_movers(int count, const std::string& drawing) {
  const std::string text =
      "cell Mover {\n var pos: point\n var velocity = arrow(1, 0)\n"
      " update { next pos += velocity * dt; next velocity = normalize(velocity - (pos - point(0, 0)) * "
      "dt)\n" +
      drawing + " }\n}\nsetup { for i in 0.." + std::to_string(count) +
      " { spawn Mover { pos: point(i, 1) } } }";
  gai_program_def def = gai_default_program_def();
  def.path = "movers.gai";
  def.text = text.c_str();
  return Program(def).jit();
}

// A game's frame, which polls whether or not its world is served.
struct PollingGame {
  Simulation simulation;

  void step() {
    if (gai_live_poll(simulation.world().get())) simulation.step();
  }
};

void compare_with_plain(const std::string& title, const Module& plain, const Module& other, bool is_served,
                        int steps) {
  constexpr int kRounds = 31;
  Simulation alone(plain);
  PollingGame game{Simulation(other)};
  World& world = game.simulation.world();
  if (is_served) world.check(gai_live_start(world.get(), nullptr));
  Samples plain_times;
  Samples times;
  for (int round = 0; round < kRounds; ++round) {
    plain_times.push_back(seconds_per_step(Clock::Cpu, alone, steps));
    times.push_back(seconds_per_step(Clock::Cpu, game, steps));
  }
  print_row({title, time_text(median(plain_times)), time_text(median(times)),
             ratio_text(median_ratio(times, plain_times))});
}

}  // namespace

void report_live(bool tiny) {
  print_heading("The live inspector without a viewer: CPU time of a step on one thread.",
                {"World", "Without", "With", "Ratio"});
  const int count = tiny ? 100 : 10'000;
  const Module one = compile_movers(1, "");
  const Module many = compile_movers(count, "");
  compare_with_plain("1 cell, served", one, one, true, tiny ? 1 : 20'000);
  compare_with_plain(count_text(count) + " cells, served", many, many, true, tiny ? 1 : 200);
  compare_with_plain(count_text(count) + " cells that each draw two shapes", many,
                     compile_movers(count, kDrawing), false, tiny ? 1 : 200);
}

}  // namespace gai::bench
